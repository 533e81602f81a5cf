package webbotauth

import (
	"bytes"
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

	"github.com/agentready/agentready/check/prose"
)

const (
	directoryTag = "http-message-signatures-directory"
	// clockSkew is how far a signer's clock may be from ours.
	clockSkew = 5 * time.Minute
)

var (
	errUnsigned = errors.New("no signature of the response has this key's thumbprint as its keyid")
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
	input member
	value []byte
}

func (r response) signatures() ([]signature, error) {
	inputs, err := dictionary(r.header, "Signature-Input")
	if err != nil {
		return nil, fmt.Errorf("the Signature-Input header %w", err)
	}
	values, err := dictionary(r.header, "Signature")
	if err != nil {
		return nil, fmt.Errorf("the Signature header %w", err)
	}
	signatures := make([]signature, len(inputs))
	for i, input := range inputs {
		signatures[i].input = input
		if j := slices.IndexFunc(values, func(v member) bool { return v.label == input.label }); j >= 0 {
			signatures[i].value = values[j].bytes()
		}
	}
	return signatures, nil
}

// binds says why none of the signatures shows that the holder of k publishes
// this directory.
func (r response) binds(signatures []signature, k key) error {
	err := errUnsigned
	for _, s := range signatures {
		if s.input.param("keyid") == k.Thumbprint {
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
		return slices.ContainsFunc(s.input.list, func(c item) bool { return c.value == strconv.Quote(name) })
	}
	switch alg := s.input.param("alg"); {
	case s.value == nil:
		return fmt.Errorf("the Signature header has no %s=:base64: to go with it", prose.Name(s.input.label))
	case s.input.param("tag") != directoryTag:
		return fmt.Errorf("its tag is %q, not %q", prose.Name(s.input.param("tag")), directoryTag)
	case alg != "" && alg != "ed25519":
		return fmt.Errorf(`its alg is %q, not "ed25519"`, prose.Name(alg))
	case !covers("@authority"):
		return errors.New(`it does not cover "@authority";req`)
	}
	if err := r.inTime(s.input.item); err != nil {
		return err
	}
	base, err := r.base(s.input.item)
	if err != nil {
		return err
	}
	if !ed25519.Verify(key, base, s.value) {
		return fmt.Errorf("it does not verify for the authority %q", r.url.Host)
	}
	if covers("content-digest") {
		return r.checkDigest()
	}
	return nil
}

func (r response) inTime(input item) error {
	created, errCreated := strconv.ParseInt(input.param("created"), 10, 64)
	expires, errExpires := strconv.ParseInt(input.param("expires"), 10, 64)
	switch {
	case errCreated != nil || errExpires != nil:
		return errors.New("it needs both created and expires, in Unix seconds")
	case created > r.now.Add(clockSkew).Unix():
		return fmt.Errorf("its created, %d, is in the future as Unix seconds", created)
	case expires < r.now.Add(-clockSkew).Unix():
		return fmt.Errorf("it expired at %s", time.Unix(expires, 0).UTC().Format(time.RFC3339))
	}
	return nil
}

// base returns the bytes that are signed (RFC 9421, section 2.5).
func (r response) base(input item) ([]byte, error) {
	derived := map[string]string{
		"@authority": r.url.Host, "@scheme": r.url.Scheme, "@target-uri": r.url.String(), "@method": http.MethodGet,
		"@path": r.url.EscapedPath(), "@query": "?" + r.url.RawQuery, "@request-target": r.url.RequestURI(), "@status": "200",
	}
	var base bytes.Buffer
	seen := map[string]bool{}
	for _, component := range input.list {
		name := strings.Trim(component.value, `"`)
		value, ok := derived[name]
		switch fields := r.header.Values(name); {
		case seen[component.String()]:
			return nil, fmt.Errorf("it covers %q twice", prose.Name(name))
		case ok:
		case len(component.params) > 0 || strings.HasPrefix(name, "@"):
			return nil, fmt.Errorf("it covers %s, %w", prose.Name(component.String()), errUncovered)
		case len(fields) == 0:
			return nil, fmt.Errorf("it covers the header %q, which the response lacks", prose.Name(name))
		default:
			value = strings.Join(fields, ", ")
		}
		seen[component.String()] = true
		fmt.Fprintf(&base, "%s: %s\n", component, value)
	}
	fmt.Fprintf(&base, `"@signature-params": %s`, input)
	return base.Bytes(), nil
}

// checkDigest compares Content-Digest (RFC 9530) with the body.
func (r response) checkDigest() error {
	digests, err := dictionary(r.header, "Content-Digest")
	if err != nil {
		return fmt.Errorf("the Content-Digest header %w", err)
	}
	short, long := sha256.Sum256(r.body), sha512.Sum512(r.body)
	for _, d := range digests {
		if d.label == "sha-256" && bytes.Equal(d.bytes(), short[:]) || d.label == "sha-512" && bytes.Equal(d.bytes(), long[:]) {
			return nil
		}
	}
	return fmt.Errorf("the Content-Digest header is not sha-256=:%s:, that of the body", base64.StdEncoding.EncodeToString(short[:]))
}
