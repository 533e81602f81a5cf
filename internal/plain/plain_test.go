package plain

import "testing"

func TestText(t *testing.T) {
	for got, want := range map[string]string{
		Line("a\tb\n\x1b[2J\u009b\u202e\xff é"):   `a b\n\u001b[2J\u009b\u202e` + "\ufffd é",
		Clip("ééééé", 5):                          "ééééé",
		Clip("éééééé", 5):                         "ééééé…",
		Clip("key is h3Vq8ZtK2mWx7RbN4cLp", 12):   "key is …",
		Count(1, "flow") + Count(2, "flow"):       "1 flow2 flows",
		Bytes(4<<20) + Bytes(3<<10) + Bytes(1025): "4 MiB3 KiB1025 bytes",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
