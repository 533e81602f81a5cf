package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/secret"
)

// credentials are the header fields that one origin is sent.
type credentials struct {
	origin  string
	header  http.Header
	secrets [][]byte
}

func newCredentials(origin string, header http.Header) (credentials, error) {
	c := credentials{origin: weburl.Origin(origin), header: http.Header{}}
	if len(header) > 0 && c.origin == "" {
		return c, fmt.Errorf("fetch: Header needs HeaderOrigin, such as https://example.com, not %q", secret.Redact(origin))
	}
	for name, values := range header {
		switch name = http.CanonicalHeaderKey(name); {
		case !wellFormed(name, values):
			return c, errors.New("fetch: the name or value of a header field is malformed")
		case slices.Contains([]string{"Host", "User-Agent", "Accept", "Accept-Encoding", "Content-Length", "Connection"}, name):
			return c, fmt.Errorf("fetch: the header field %s is the scan's own", name)
		}
		c.header[name] = append(c.header[name], values...)
		for _, value := range values {
			for _, part := range secret.InHeader(name, value) {
				c.secrets = append(c.secrets, []byte(part))
			}
		}
	}
	return c, nil
}

func wellFormed(name string, values []string) bool {
	return httpguts.ValidHeaderFieldName(name) && !slices.ContainsFunc(values, func(v string) bool { return !httpguts.ValidHeaderFieldValue(v) })
}

// conceal overwrites the secrets that an answer repeats, so that no report or
// recording can hold them. Every other byte keeps its place.
func (c credentials) conceal(resp *Response) {
	for _, value := range c.secrets {
		blank := bytes.Repeat([]byte("x"), len(value))
		if bytes.Contains(resp.Body, value) {
			resp.Body = bytes.ReplaceAll(resp.Body, value, blank)
		}
		for _, fields := range resp.Header {
			for i := range fields {
				fields[i] = strings.ReplaceAll(fields[i], string(value), string(blank))
			}
		}
	}
}
