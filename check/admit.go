package check

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// admit completes req, or refuses it.
func (t *Target) admit(req fetch.Request) (fetch.Request, error) {
	limits := &t.scan.limits
	refuse := func(cause fetch.Cause, err error) (fetch.Request, error) {
		return req, &fetch.Error{URL: plain.Name(req.URL), Cause: cause, Err: err}
	}
	req.Method = cmp.Or(req.Method, http.MethodGet)
	req.MaxBytes = min(cmp.Or(req.MaxBytes, limits.DocumentBytes), max(limits.DocumentBytes, limits.LargeDocumentBytes))
	req.MaxRedirects = min(cmp.Or(req.MaxRedirects, limits.Redirects), limits.Redirects)
	req.Probe = t.Probing() && (req.Method != http.MethodGet && req.Method != http.MethodHead || req.UserAgent != "" || len(req.Header) > 0)
	if err := req.Validate(); err != nil {
		return refuse(fetch.CauseBadRequest, err)
	}
	if t.isFile(req.URL) {
		return req, nil
	}
	u, err := t.resolve(req.URL)
	if err != nil {
		return refuse(fetch.CauseBadRequest, err)
	}
	if req.URL = u; t.holdsSecret(u) {
		return refuse(fetch.CauseSecret, errors.New("the URL holds a credential, so it was not requested"))
	}
	return req, nil
}

func (t *Target) isFile(url string) bool { return t.Local() && !weburl.IsAbsolute(url) }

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

// spend takes one request from the limit.
func (t *Target) spend(url string) error {
	t.scan.mu.Lock()
	defer t.scan.mu.Unlock()
	return t.count(url)
}

// count is spend with scan.mu held. So that a check which
// runs away leaves enough for the others, none may take more than half.
func (t *Target) count(url string) error {
	switch s := t.scan; {
	case t.isFile(url) && t.files >= s.limits.Files:
		return &fetch.LimitError{Limit: "Files", Max: plain.Count(t.files, "file")}
	case t.isFile(url):
		t.files++
	case t.budget > 0 && t.requests >= t.budget:
		return &fetch.LimitError{Limit: "Requests", Max: plain.Count(t.budget, "request")}
	case t.budget > 0:
		t.requests++
	case s.requests >= s.limits.Requests:
		return &fetch.LimitError{Limit: "Requests", Max: plain.Count(s.requests, "request")}
	case t.most > 0 && t.requests >= t.most, len(s.metas) > 1 && 2*t.requests >= s.limits.Requests:
		return &fetch.LimitError{Limit: "Requests", Max: plain.Count(t.requests, "request") + " for one check"}
	default:
		s.requests++
		t.requests++
	}
	return nil
}
