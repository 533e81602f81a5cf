package fix

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
	"github.com/agentready/agentready/internal/source"
)

// ErrSecret is the error for a patch that would quote a credential.
var ErrSecret = errors.New("its patch would show a credential")

// Patch returns c as a patch for "git apply". Name is the file's slash-separated
// path from the top of the repository, or else from where the patch is applied.
//
// A file in UTF-16, or lines that could drive a terminal, make it a binary patch,
// which names the file by SHA-1. The only error is [ErrSecret].
func (c Change) Patch(name string) ([]byte, error) {
	from, to := quote("a/"+name), quote("b/"+name)
	patch := fmt.Appendf(nil, "diff --git %s %s\n", from, to)
	if c.Created {
		patch, from = append(patch, "new file mode 100644\n"...), "/dev/null"
	}
	if len(c.Old)+len(c.New) == 0 {
		return patch, nil
	}
	body := hunks(c.Old, c.New)
	shown := body
	opaque := bytes.IndexByte(c.Old, 0) >= 0 || bytes.ContainsFunc(body, func(r rune) bool { return plain.Unsafe(r) && !strings.ContainsRune("\t\r\n\ufeff", r) })
	if opaque {
		shown, _ = source.Decode(c.New, "")
	}
	switch {
	case secret.Contains(string(shown)):
		return nil, ErrSecret
	case !opaque:
		return fmt.Appendf(patch, "--- %s\n+++ %s\n%s", from, to, body), nil
	}
	old := blobID(c.Old)
	if c.Created {
		old = [sha1.Size]byte{}
	}
	return fmt.Appendf(patch, "index %x..%x\nGIT binary patch\n%s\n", old, blobID(c.New), literal(c.New)), nil
}

// quote writes a name that is not plain ASCII as a C string, as Git does.
func quote(name string) string {
	var quoted strings.Builder
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			quoted.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&quoted, `\%03o`, c)
		default:
			quoted.WriteByte(c)
		}
	}
	if quoted.Len() == len(name) && !strings.Contains(name, " ") {
		return name
	}
	return `"` + quoted.String() + `"`
}

func blobID(content []byte) [sha1.Size]byte {
	return sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))
}

// literal returns content deflated, in Git's base 85, with each line's length as
// its first letter.
func literal(content []byte) []byte {
	const (
		lengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
		digits  = "0123456789" + lengths + "!#$%&()*+-;<=>?@^_`{|}~"
	)
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	_, _ = w.Write(content) // a buffer takes all
	_ = w.Close()
	out := fmt.Appendf(nil, "literal %d\n", len(content))
	for line := range slices.Chunk(deflated.Bytes(), len(lengths)) {
		out = append(out, lengths[len(line)-1])
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			copy(padded[:], group)
			word := binary.BigEndian.Uint32(padded[:])
			for weight := uint32(85 * 85 * 85 * 85); weight > 0; weight /= 85 {
				out = append(out, digits[word/weight%85])
			}
		}
		out = append(out, '\n')
	}
	return out
}

const (
	// margin is the number of unchanged lines on each side of a change.
	margin = 3
	// reach is the most lines that are searched for the end of a change. Edits are
	// small; a larger one only makes the patch longer than it need be.
	reach = 32
)

// A gap says that lines from up to to of the old text became newFrom up to newTo.
type gap struct{ from, to, newFrom, newTo int }

// hunks returns the body of a unified diff. As for Git, only LF ends a line.
func hunks(before, after []byte) (out []byte) {
	a, b := slices.Collect(bytes.Lines(before)), slices.Collect(bytes.Lines(after))
	write := func(sign byte, lines [][]byte) {
		for _, line := range lines {
			if out = append(append(out, sign), line...); line[len(line)-1] != '\n' {
				out = append(out, "\n\\ No newline at end of file\n"...)
			}
		}
	}
	for gaps := compare(a, b); len(gaps) > 0; {
		n := 1
		for n < len(gaps) && gaps[n].from-gaps[n-1].to <= 2*margin {
			n++
		}
		first, last := gaps[0], gaps[n-1]
		lead, trail := min(margin, first.from), min(margin, len(a)-last.to)
		out = fmt.Appendf(out, "@@ -%s +%s @@\n", lineRange(first.from-lead, last.to+trail), lineRange(first.newFrom-lead, last.newTo+trail))
		done := first.from - lead
		for _, g := range gaps[:n] {
			write(' ', a[done:g.from])
			write('-', a[g.from:g.to])
			write('+', b[g.newFrom:g.newTo])
			done = g.to
		}
		write(' ', a[done:done+trail])
		gaps = gaps[n:]
	}
	return out
}

func lineRange(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }

// compare returns where b differs from a, in time that is linear in their lengths.
func compare(a, b [][]byte) (gaps []gap) {
	for i, j := 0, 0; i < len(a) || j < len(b); {
		removed, added := rejoin(a[i:], b[j:])
		switch last := len(gaps) - 1; {
		case removed+added == 0:
			removed, added = 1, 1
		case last >= 0 && gaps[last].to == i && gaps[last].newTo == j:
			gaps[last].to, gaps[last].newTo = i+removed, j+added
		default:
			gaps = append(gaps, gap{i, i + removed, j, j + added})
		}
		i, j = i+removed, j+added
	}
	return gaps
}

// rejoin returns the fewest lines to pass over for a and b to start alike, or one
// of each if no such place is near.
func rejoin(a, b [][]byte) (removed, added int) {
	if len(a) == 0 || len(b) == 0 {
		return len(a), len(b)
	}
	for distance := range reach {
		for i := max(0, distance-len(b)+1); i <= min(distance, len(a)-1); i++ {
			if bytes.Equal(a[i], b[distance-i]) {
				return i, distance - i
			}
		}
	}
	return 1, 1
}
