package executability

import "testing"

func TestWriteCall(t *testing.T) {
	for text, want := range map[string]string{
		"See /docs, then **PUT** `/a`": "PUT /a",
		"| DELETE | /a/{id} |":         "DELETE /a/{id}",
		"Read the post /blog/1":        "",
		"INPUT /dev/null":              "",
		"GET /a":                       "",
	} {
		if _, got := writeCall(text); got != want {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}
