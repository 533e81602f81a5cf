package check

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// admit completes req, and counts it against the limits or refuses it. Fresh
// means that this check has not asked for it before.
func (t *Target) admit(ctx context.Context, req fetch.Request, keep keeping) (_ fetch.Request, fresh bool, _ error) {
	limits := &t.scan.limits
	refuse := func(cause fetch.Cause, err error) (fetch.Request, bool, error) {
		return req, false, &fetch.Error{URL: plain.Name(req.URL), Cause: cause, Err: err}
	}
	req.Method = cmp.Or(req.Method, http.MethodGet)
	req.MaxBytes = min(cmp.Or(req.MaxBytes, limits.DocumentBytes), max(limits.DocumentBytes, limits.LargeDocumentBytes))
	req.MaxRedirects = min(cmp.Or(req.MaxRedirects, limits.Redirects), limits.Redirects)
	req.Probe = t.Probing() && (req.Method != http.MethodGet && req.Method != http.MethodHead || req.UserAgent != "" || len(req.Header) > 0)
	if err := req.Validate(); err != nil {
		return refuse(fetch.CauseBadRequest, err)
	}
	file := t.Local() && !weburl.IsAbsolute(req.URL)
	if !file {
		u, err := t.resolve(req.URL)
		if err != nil {
			return refuse(fetch.CauseBadRequest, err)
		}
		if req.URL = u; t.holdsSecret(u) {
			return refuse(fetch.CauseSecret, errors.New("the URL holds a credential, so it was not requested"))
		}
	}
	fresh, err := t.count(ctx, t.scan.entry(keyOf(req, keep)), file)
	if err != nil {
		return refuse(fetch.CauseOf(err), err)
	}
	return req, fresh, nil
}

// holdsSecret reports whether u has credentials, or a secret in its query.
func (t *Target) holdsSecret(u string) bool {
	if !strings.ContainsAny(u, "?@") {
		return false
	}
	_, query, _ := strings.Cut(u, "?")
	return t.scan.secrets.Learn(u) || t.scan.secrets.Redact(query) != query
}

func (t *Target) resolve(ref string) (string, error) {
	if path, whole := strings.CutPrefix(ref, t.scan.origin); t.scan.origin != "" && plain.IsPath(path) {
		if whole {
			return ref, nil
		}
		return t.scan.origin + ref, nil
	}
	u, err := weburl.Resolve(t.scan.origin, ref)
	if err != nil {
		return "", err
	}
	if u.User != nil && !secret.Contains(u.String()) {
		u.User = nil
	}
	return u.String(), nil
}

// count takes a request from the quota, the first time that this check makes it.
func (t *Target) count(ctx context.Context, e *entry, file bool) (fresh bool, err error) {
	t.counting <- struct{}{}
	defer func() { <-t.counting }()
	switch {
	case t.asked.has(e.number):
		return false, nil
	case t.search != nil:
		if _, err := t.search.payer.count(ctx, e, file); err != nil {
			return false, err
		}
		t.search.asked = append(t.search.asked, e)
	case !file:
		if err := t.scan.quota.take(ctx, t.check, e); err != nil {
			return false, err
		}
	case t.files >= t.scan.limits.Files:
		return false, &fetch.LimitError{Limit: "Files", Max: plain.Count(t.files, "file")}
	default:
		t.files++
	}
	t.asked.add(e.number)
	return true, nil
}

// A numberSet holds small numbers, as one bit each.
type numberSet []uint64

func (s numberSet) has(n int) bool { return n/64 < len(s) && s[n/64]&(1<<(n%64)) != 0 }

func (s *numberSet) add(n int) {
	for len(*s) <= n/64 {
		*s = append(*s, 0)
	}
	(*s)[n/64] |= 1 << (n % 64)
}
