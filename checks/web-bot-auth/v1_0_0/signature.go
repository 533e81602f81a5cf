package webbotauth

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dunglas/httpsfv"

	"github.com/agentready/agentready/check/prose"
)

const (
	directoryTag = "http-message-signatures-directory"
	// clockSkew is how far a signer's clock may be from ours.
	clockSkew = 5 * time.Minute
)

var (
	errUnsigned = errors.New("no signature of the response has this key's thumbprint as its keyid")
	errWeak     = errors.New(`it does not cover both "@authority";req and "content-digest", so verifiers of the draft refuse it`)
	// errUncovered is for a signature that may be sound, but cannot be checked here.
	errUncovered = errors.New("which this check cannot reproduce")
)

// A response is the answer to a GET of url, received at the time now.
type response struct {
	url    *url.URL
	header http.Header
	body   []byte
	now    time.Time
}

// A signature is one HTTP message signature (RFC 9421).
type signature struct {
	label string
	input httpsfv.InnerList
	value []byte
}

// param returns a parameter as text, or "".
func (s signature) param(name string) string {
	if value, ok := s.input.Params.Get(name); ok {
		return fmt.Sprint(value)
	}
	return ""
}

// dictionary reads a structured field (RFC 9651).
func (r response) dictionary(name string) (*httpsfv.Dictionary, error) {
	const longest = 32 << 10 // servers allow a fraction of it
	text := strings.Join(r.header.Values(name), ", ")
	if len(text) > longest {
		return nil, fmt.Errorf("the %s header is longer than 32 KiB", name)
	}
	d, err := httpsfv.UnmarshalDictionary([]string{text})
	if err != nil {
		return nil, fmt.Errorf("the %s header is malformed: %w", name, err)
	}
	return d, nil
}

// bytesOf returns the member of d that is a byte sequence, or nil.
func bytesOf(d *httpsfv.Dictionary, name string) []byte {
	member, _ := d.Get(name)
	item, _ := member.(httpsfv.Item)
	value, _ := item.Value.([]byte)
	return value
}

func (r response) signatures() (all []signature, _ error) {
	inputs, inputErr := r.dictionary("Signature-Input")
	values, valueErr := r.dictionary("Signature")
	if err := cmp.Or(inputErr, valueErr); err != nil {
		return nil, err
	}
	for _, label := range inputs.Names() {
		member, _ := inputs.Get(label)
		input, ok := member.(httpsfv.InnerList)
		if !ok {
			return nil, fmt.Errorf("the Signature-Input header gives %s no list of components", prose.Name(label))
		}
		all = append(all, signature{label, input, bytesOf(values, label)})
	}
	return all, nil
}

// binds says why none of the signatures shows that the holder of k publishes
// this directory.
func (r response) binds(signatures []signature, k key) error {
	err := errUnsigned
	for _, s := range signatures {
		if s.param("keyid") == k.Thumbprint {
			if err = r.verify(s, k.Ed25519); err == nil {
				break
			}
		}
	}
	return err
}

// verify says why s does not bind key to this directory.
func (r response) verify(s signature, key ed25519.PublicKey) error {
	covers := func(name string) bool {
		return slices.ContainsFunc(s.input.Items, func(c httpsfv.Item) bool { return c.Value == name })
	}
	switch alg := s.param("alg"); {
	case s.value == nil:
		return fmt.Errorf("the Signature header has no %s=:base64: to go with it", prose.Name(s.label))
	case s.param("tag") != directoryTag:
		return fmt.Errorf("its tag is %q, not %q", prose.Name(s.param("tag")), directoryTag)
	case alg != "" && alg != "ed25519":
		return fmt.Errorf(`its alg is %q, not "ed25519"`, prose.Name(alg))
	case !covers("@authority"):
		return errors.New(`it does not cover "@authority";req`)
	}
	if err := r.inTime(s); err != nil {
		return err
	}
	base, err := r.base(s.input)
	if err != nil {
		return err
	}
	if !ed25519.Verify(key, base, s.value) {
		return fmt.Errorf("it does not verify for the authority %q", r.url.Host)
	}
	if !covers("content-digest") {
		return errWeak
	}
	if err := r.checkDigest(); err != nil || bytes.Contains(base, []byte(`"@authority";req:`)) {
		return err
	}
	return errWeak
}

func (r response) inTime(s signature) error {
	created, errCreated := strconv.ParseInt(s.param("created"), 10, 64)
	expires, errExpires := strconv.ParseInt(s.param("expires"), 10, 64)
	// Most caches keep the origin's Date, but Cloudflare sends the present one. What
	// was signed after it would have been stored shows the first kind.
	now := r.now
	if age, _ := strconv.ParseInt(r.header.Get("Age"), 10, 32); age > 0 && created > now.Add(clockSkew).Unix()-age {
		now = now.Add(time.Duration(age) * time.Second)
	}
	switch {
	case errCreated != nil || errExpires != nil:
		return errors.New("it needs both created and expires, in Unix seconds")
	case created > now.Add(clockSkew).Unix():
		return fmt.Errorf("its created, %d, is in the future as Unix seconds", created)
	case expires < now.Add(-clockSkew).Unix():
		return fmt.Errorf("it expired at %s", time.Unix(expires, 0).UTC().Format(time.RFC3339))
	}
	return nil
}

// base returns the bytes that are signed (RFC 9421, section 2.5).
func (r response) base(input httpsfv.InnerList) ([]byte, error) {
	derived := map[string]string{
		"@authority": r.url.Host, "@scheme": r.url.Scheme, "@target-uri": r.url.String(), "@method": http.MethodGet,
		"@path": r.url.EscapedPath(), "@query": "?" + r.url.RawQuery, "@request-target": r.url.RequestURI(), "@status": "200",
	}
	var base bytes.Buffer
	seen := map[string]bool{}
	for _, component := range input.Items {
		name := fmt.Sprint(component.Value)
		spelt, _ := httpsfv.Marshal(component) // what was parsed can be written
		value, ok := derived[name]
		switch fields := r.header.Values(name); {
		case seen[spelt]:
			return nil, fmt.Errorf("it covers %q twice", prose.Name(name))
		case ok:
		case len(component.Params.Names()) > 0 || strings.HasPrefix(name, "@"):
			return nil, fmt.Errorf("it covers %s, %w", prose.Name(spelt), errUncovered)
		case len(fields) == 0:
			return nil, fmt.Errorf("it covers the header %q, which the response lacks", prose.Name(name))
		default:
			value = strings.Join(fields, ", ")
		}
		seen[spelt] = true
		fmt.Fprintf(&base, "%s: %s\n", spelt, value)
	}
	params, err := httpsfv.Marshal(input)
	return fmt.Appendf(base.Bytes(), `"@signature-params": %s`, params), err
}

// checkDigest compares Content-Digest (RFC 9530) with the body.
func (r response) checkDigest() error {
	digests, err := r.dictionary("Content-Digest")
	if err != nil {
		return err
	}
	short, long := sha256.Sum256(r.body), sha512.Sum512(r.body)
	if bytes.Equal(bytesOf(digests, "sha-256"), short[:]) || bytes.Equal(bytesOf(digests, "sha-512"), long[:]) {
		return nil
	}
	return fmt.Errorf("the Content-Digest header is not sha-256=:%s:, that of the body", base64.StdEncoding.EncodeToString(short[:]))
}
