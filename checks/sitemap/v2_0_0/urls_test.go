package sitemap

import (
	"strings"
	"testing"
)

func TestAdviceNeverMakesLocalhostTheBaseURL(t *testing.T) {
	const live, local = "https://example.com", "http://localhost:4321"
	for _, tt := range []struct{ named, scanned, want string }{
		{live, local, "--dir FOLDER " + live},
		{local, live, "base URL to " + live},
		{live, "https://preview.example.com", "Otherwise set"},
	} {
		if got := otherHostAdvice(tt.named, tt.scanned); !strings.Contains(got, tt.want) || strings.Contains(got, local) {
			t.Errorf("%s names %s: %s", tt.scanned, tt.named, got)
		}
	}
}
