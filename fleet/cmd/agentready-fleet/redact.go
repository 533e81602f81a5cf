package main

import (
	"io"
	"regexp"
	"sync"
)

// A redactor masks the passwords in each write, as a message may quote a
// database that was typed in the wrong place.
type redactor struct{ w io.Writer }

var password = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(://[^:/\s]*:)[^\n]*(@)|(password\s*=\s*)(?:'(?:\\.|[^'])*'|[^\s&]+)`)
})

func (r redactor) Write(p []byte) (int, error) {
	_, err := r.w.Write(password().ReplaceAll(p, []byte("${1}${3}xxxxx${2}")))
	return len(p), err
}
