package sitemap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
)

func isGzip(body []byte) bool { return bytes.HasPrefix(body, []byte("\x1f\x8b")) }

// members unpacks one gzip member after another. Like gunzip, and unlike
// package gzip, it ignores what follows them, such as a script's last newline.
type members struct {
	packed  *bufio.Reader
	current gzip.Reader
	open    bool
}

func (m *members) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		if !m.open {
			if magic, _ := m.packed.Peek(2); !isGzip(magic) {
				return 0, io.EOF
			}
			if err := m.current.Reset(m.packed); err != nil {
				return 0, err
			}
			m.current.Multistream(false)
			m.open = true
		}
		if n, err = m.current.Read(p); errors.Is(err, io.EOF) {
			m.open, err = false, nil
		}
	}
	return n, err
}

func brokenGzip(err error) *Defect {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return &Defect{Reason: "its gzip data is cut short", Kind: DefectBrokenGzip}
	}
	return &Defect{Reason: "its gzip data is damaged (" + err.Error() + ")", Kind: DefectBrokenGzip}
}
