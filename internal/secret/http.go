package secret

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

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
