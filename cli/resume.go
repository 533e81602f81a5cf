package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/agentready/agentready/report"
)

// resume passes each finished report in the output file to earlier, and makes
// new ones follow them. A last line that a crash tore is dropped. Anything else
// that is not a report is an error, and the file is left as it is.
func (o *output) resume(earlier func(*report.Report)) error {
	f, err := os.Open(o.path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // it is only read
	lines := bufio.NewReader(f)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		for r, err := range report.Read(bytes.NewReader(line)) {
			switch {
			case err == nil:
				earlier(r)
			case last && isTorn(line):
				return o.file.start()
			case len(bytes.TrimSpace(line)) > 0:
				return fmt.Errorf("cannot resume: line %d of %s is not a whole report of a format that this version reads", number, o.path)
			}
		}
		if o.file.keep += int64(len(line)); last && len(line) > 0 {
			_, err := o.file.Write([]byte("\n"))
			return err
		} else if last {
			return nil
		}
	}
}

// isTorn reports whether line is the start of a report. A file system may pad it
// with zeros after a crash.
func isTorn(line []byte) bool {
	start, line := []byte(`{"format_version":`), bytes.TrimRight(line, "\x00")
	return bytes.HasPrefix(line, start) || bytes.HasPrefix(start, line)
}
