package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	names := slices.Values(strings.Fields("getBook getBooks shop_listOrders id q approval"))
	for name, want := range map[string]string{
		"getBok": "getBook", "get_book": "getBook", "gteBooks": "getBooks", "apprval": "approval",
		"listOrders": "shop_listOrders", "ID": "id", "x": "", "deleteShelf": "", "": "",
	} {
		if got, _ := new(Speller).Find(name, names); got != want {
			t.Errorf("Find(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	endless := func(yield func(string) bool) {
		for more := true; more; {
			more = yield("getBook")
		}
	}
	if got := new(Speller).Hint("getBok", endless, "none"); got != "none" {
		t.Errorf("Hint = %q", got)
	}
}
