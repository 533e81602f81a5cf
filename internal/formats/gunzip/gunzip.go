// Package gunzip unpacks gzip data as browsers and gunzip do. Unlike package gzip,
// they ignore what follows the last member, such as a script's last line feed.
package gunzip

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
)

// NewReader returns the unpacked form of r. A bad header is the error of the first read.
func NewReader(r io.Reader) io.Reader {
	m := &members{packed: bufio.NewReader(r)}
	_ = m.current.Reset(m.packed) // a read repeats its error
	return m
}

type members struct {
	packed  *bufio.Reader
	current gzip.Reader
}

func (m *members) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		m.current.Multistream(false)
		if n, err = m.current.Read(p); !errors.Is(err, io.EOF) {
			break
		}
		if magic, _ := m.packed.Peek(2); string(magic) == "\x1f\x8b" {
			err = m.current.Reset(m.packed)
		}
	}
	return n, err
}
