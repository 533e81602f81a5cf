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

	"github.com/rogpeppe/go-internal/diff"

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
	_, body, _ := bytes.Cut(diff.Diff("", c.Old, "", c.New), []byte("\n+++ \n")) // its header is not Git's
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
