package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Mask stands in the place of a secret.
const Mask = "[redacted]"

// fragment is the length of the pieces by which a long secret is recognised,
// so that it is also masked when it was cut short, wrapped or partly escaped.
const fragment = 12

// A Redactor masks what Find detects and the values that it was told of. The
// zero Redactor is ready, and safe for concurrent use.
type Redactor struct {
	mu        sync.RWMutex
	fragments map[[fragment]byte]struct{}
	short     map[string]struct{} // masked only as whole words
}

// Add makes r mask value wherever it appears, also in its JSON and URL forms.
func (r *Redactor) Add(value string) {
	if len(value) < fragment && placeholder(value) { // masking "password" everywhere would hide nothing
		return
	}
	quoted, _ := json.Marshal(value) // a string always encodes
	unescaped, _ := url.QueryUnescape(value)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.short == nil {
		r.short, r.fragments = map[string]struct{}{}, map[[fragment]byte]struct{}{}
	}
	for _, form := range slices.Compact([]string{value, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value), unescaped}) {
		if len(form) < fragment && len(form) > 2 {
			r.short[form] = struct{}{}
		}
		step := 1
		if len(form) > 16*fragment { // of so long a secret, a few characters at a cut give nothing away
			step = fragment
		}
		for i := 0; len(form) >= fragment && i < len(form); i += step {
			r.fragments[[fragment]byte([]byte(form[min(i, len(form)-fragment):][:fragment]))] = struct{}{}
		}
	}
}

// Learn adds every secret that Find detects in text, and reports whether there is one.
func (r *Redactor) Learn(text string) bool {
	found := Find(text)
	for _, m := range found {
		r.Add(text[m.Start:m.End])
	}
	return len(found) > 0
}

// LearnAt adds every jumbled word of text if its JSON pointer leads through a
// credential. It is for a line that is quoted without the structure around it.
func (r *Redactor) LearnAt(pointer, text string) {
	if !slices.ContainsFunc(strings.Split(pointer, "/"), func(name string) bool { return classify(name) != ordinary }) {
		return
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > '~' || !isToken(byte(r)) }) {
		if random(word) {
			r.Add(word)
		}
	}
}

// Redact returns text with each secret replaced by Mask.
func (r *Redactor) Redact(text string) string {
	redacted, _ := r.RedactAt(text, 0)
	return redacted
}

// RedactAt is Redact, and also returns where the byte at offset went.
func (r *Redactor) RedactAt(text string, offset int) (string, int) {
	hidden := r.hidden(text)
	if hidden == nil {
		return text, offset
	}
	var b strings.Builder
	moved := -1
	for i := range len(text) {
		continues := hidden[i] && i > 0 && hidden[i-1]
		if i == offset {
			if moved = b.Len(); continues {
				moved -= len(Mask)
			}
		}
		if !hidden[i] {
			b.WriteByte(text[i])
		} else if !continues {
			b.WriteString(Mask)
		}
	}
	if moved < 0 {
		moved = b.Len()
	}
	return b.String(), moved
}

// hidden marks the bytes of text that belong to a secret; nil means none.
func (r *Redactor) hidden(text string) []bool {
	var hidden []bool
	hide := func(start, end int) {
		if hidden == nil {
			hidden = make([]bool, len(text))
		}
		for i := start; i < end; i++ {
			hidden[i] = true
		}
	}
	for _, m := range Find(text) {
		hide(m.Start, m.End)
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	for i := 0; r.short != nil && i < len(text); i++ {
		if i+fragment <= len(text) {
			if _, ok := r.fragments[[fragment]byte([]byte(text[i:i+fragment]))]; ok {
				hide(i, i+fragment)
			}
		}
		if len(r.short) == 0 || i > 0 && isAlnum(text[i-1]) && isAlnum(text[i]) {
			continue
		}
		for end := i + 3; end < i+fragment && end <= len(text); end++ {
			if _, ok := r.short[text[i:end]]; ok && (end == len(text) || !isAlnum(text[end]) || !isAlnum(text[end-1])) {
				hide(i, end)
			}
		}
	}
	return hidden
}

// Redact masks the secrets that Find detects in text.
func Redact(text string) string { return new(Redactor).Redact(text) }

// IsHeader reports whether an HTTP field of this name carries a credential. A
// challenge does not.
func IsHeader(name string) bool {
	name = strings.ToLower(name)
	return !strings.HasSuffix(name, "authenticate") && slices.ContainsFunc(strings.Split(name, "-"), func(word string) bool {
		return classify(word) != ordinary && word != "signature" || slices.Contains([]string{"cookie", "cookie2", "bypass"}, word)
	})
}

// InHeader returns what is secret in the value of a field that a scan sends, in
// each form that a site may repeat. A plain word in an ordinary field is not.
func InHeader(name, value string) (secrets []string) {
	parts := strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == ';' })
	if name == "Authorization" && len(parts) > 1 {
		parts = parts[1:] // the scheme is no secret
		if pair, err := base64.StdEncoding.DecodeString(parts[0]); err == nil {
			_, password, _ := strings.Cut(string(pair), ":")
			if credible(password) {
				parts = append(parts, password)
			}
		}
	}
	for _, part := range parts {
		if name == "Cookie" {
			_, part, _ = strings.Cut(part, "=")
		}
		if len(part) >= 6 && (IsHeader(name) && !placeholder(part) || credible(part)) {
			secrets = append(secrets, part, url.QueryEscape(part))
		}
	}
	return slices.Compact(secrets)
}

// LearnPath adds the segments of a URL's path that look generated. Such a path
// is often all that keeps a preview private.
func (r *Redactor) LearnPath(path string) {
	for segment := range strings.SplitSeq(path, "/") {
		if len(segment) >= 20 && (random(segment) && strings.Count(segment, "-") < 3 || isPublicID(segment)) {
			r.Add(segment)
		}
	}
}
