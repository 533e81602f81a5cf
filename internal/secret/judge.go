package secret

import (
	"slices"
	"strings"
)

// A provider issues keys that start with prefix and go on for at least length
// characters.
type provider struct {
	prefix string
	length int
	fits   func(rest string) bool
	kind   string
}

var providers = [...]provider{
	{"sk_live_", 16, solid, "Stripe key"},
	{"sk_test_", 16, solid, "Stripe key"},
	{"rk_live_", 16, solid, "Stripe key"},
	{"whsec_", 24, solid, "webhook secret"},
	{"sk-", 20, random, "API key"},
	{"ghp_", 30, solid, "GitHub token"},
	{"gho_", 30, solid, "GitHub token"},
	{"ghu_", 30, solid, "GitHub token"},
	{"ghs_", 30, solid, "GitHub token"},
	{"ghr_", 30, solid, "GitHub token"},
	{"github_pat_", 30, credible, "GitHub token"},
	{"glpat-", 20, credible, "GitLab token"},
	{"xoxb-", 20, credible, "Slack token"},
	{"xoxp-", 20, credible, "Slack token"},
	{"xoxa-", 20, credible, "Slack token"},
	{"xapp-", 20, credible, "Slack token"},
	{"AKIA", 16, awsKeyID, "AWS access key"},
	{"ASIA", 16, awsKeyID, "AWS access key"},
	{"AIza", 30, credible, "Google API key"},
	{"GOCSPX-", 20, credible, "Google client secret"},
	{"npm_", 36, solid, "npm token"},
	{"hf_", 30, solid, "Hugging Face token"},
	{"shpat_", 30, solid, "Shopify token"},
	{"dop_v1_", 40, solid, "DigitalOcean token"},
}

func solid(s string) bool { return run(s, len(s), isAlnum) == len(s) }

func awsKeyID(s string) bool { return len(s) == 16 && solid(s) && s == strings.ToUpper(s) }

// A fieldClass says what a field's name suggests about its value.
type fieldClass int

const (
	ordinary   fieldClass = iota
	ambiguous             // "key" or "sig": a secret only in a query, and if it looks random
	credential            // "api_key", "client_secret"
	password
)

func classify(name string) fieldClass {
	if len(name) < 3 || len(name) > 48 {
		return ordinary
	}
	var buf [48]byte
	folded := buf[:0]
	for _, c := range []byte(name) {
		if isLetter(c) {
			folded = append(folded, c|0x20)
		}
	}
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool {
			return len(folded) >= len(s) && string(folded[len(folded)-len(s):]) == s
		})
	}
	is := func(names ...string) bool {
		return slices.ContainsFunc(names, func(s string) bool { return string(folded) == s })
	}
	switch {
	case ends("password", "passwd", "passphrase") || is("pwd"):
		return password
	case ends("apikey", "secret", "secretkey", "accesskey", "privatekey", "subscriptionkey", "authkey", "appkey",
		"accesstoken", "authtoken", "apitoken", "bearertoken", "refreshtoken", "sessiontoken", "securitytoken",
		"privatetoken", "secrettoken", "bottoken", "admintoken", "writetoken", "previewtoken", "sharetoken",
		"bypass", "bypasstoken", "vercelshare", "verceljwt") || is("token", "authorization", "bearer"):
		return credential
	case ends("pagetoken", "nexttoken", "continuationtoken", "paginationtoken", "cursortoken", "synctoken"):
	case ends("signature", "token") || is("key", "sig", "auth", "jwt", "preview", "share"):
		return ambiguous
	}
	return ordinary
}

func (c fieldClass) judge(value string, inQuery bool) (kind string, ok bool) {
	switch {
	case c == ordinary, len(value) < 6, strings.Contains(value, "://"):
		return "", false
	case inQuery:
		plain := len(value) >= 8 && !placeholder(value) && !isPath(value) && !isPublicID(value) && !namesItself(value)
		ok = c == password && !placeholder(value) || c == credential && plain || random(value)
		return "secret query parameter", ok
	case c == password:
		return "password", couldBePassword(value) && !isProse(value)
	case c == credential:
		return "credential", (len(value) >= 16 || len(value) >= 12 && changes(value) >= 5) && credible(value)
	}
	return "", false
}

func couldBePassword(value string) bool {
	last := value[strings.LastIndexAny(value, "./")+1:]
	return len(value) >= 6 && !strings.Contains(value, "://") && !placeholder(value) && !isPublicID(value) &&
		(!isPath(value) || last != "" && isDigit(last[0]))
}

// namesItself reports whether value is words about a secret, as in access_token_value.
func namesItself(value string) bool {
	lower := strings.ToLower(value)
	return isProse(value) && slices.ContainsFunc([]string{"token", "key", "passw", "credential"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
}

// credible reports whether value could be an issued credential.
func credible(value string) bool {
	if placeholder(value) || isPath(value) || isPublicID(value) || isPhrase(value) {
		return false
	}
	mixed := strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, func(r rune) bool { return r >= 'A' })
	return mixed || changes(value)*4 >= len(value)
}

// random reports whether value looks generated rather than written.
func random(value string) bool {
	return len(value) >= 16 && changes(value)*6 >= len(value) && credible(value)
}

// changes counts the places where digits meet letters or a capital follows a
// small letter: few in words, many in generated text.
func changes(value string) int {
	n := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || !isUpper(a) && isUpper(b)) {
			n++
		}
	}
	return n
}

// placeholder reports whether value stands for a secret without being one.
func placeholder(value string) bool {
	if template(value) || filler(value) {
		return true
	}
	word := strings.TrimRight(strings.ToLower(value), "0123456789!")
	word = strings.ReplaceAll(strings.ReplaceAll(word, "_", ""), "-", "")
	for _, prefix := range []string{"my", "the", "new", "old", "test", "user"} {
		word = strings.TrimPrefix(word, prefix)
	}
	return slices.Contains([]string{
		"password", "pass", "secret", "token", "key", "apikey", "accesstoken", "string", "required", "optional",
		"mandatory", "hidden", "sensitive", "confidential", "encrypted", "hashed", "undefined", "boolean",
	}, word)
}

// template reports whether value is a variable, such as ${KEY} or API_KEY.
func template(value string) bool {
	if value == "" || strings.IndexByte("<{[(", value[0]) >= 0 || strings.Contains(value, "{{") || strings.Contains(value, "${") {
		return true
	}
	if value[0] == '$' { // a variable or a path, unless it is as jumbled as a password
		return changes(value) <= 2 && !strings.ContainsAny(value, "!@%^&*")
	}
	upper := strings.ToUpper(value)
	if strings.HasPrefix(upper, "%7B") || strings.HasPrefix(upper, "%3C") || value[0] == '%' && strings.HasSuffix(value, "%") {
		return true
	}
	return value == upper && run(value, len(value), isWord) == len(value) && changes(value) <= 2 &&
		(strings.Contains(value, "_") || !strings.ContainsAny(value, "0123456789"))
}

// filler reports whether value was made up for documentation.
func filler(value string) bool {
	lower := strings.ToLower(value)
	words := []string{
		"xxxx", "****", "...", "…", "••", "your", "example", "placeholder", "redacted", "changeme", "change_me",
		"change-me", "replace", "insert", "dummy", "sample", "_here", "-here", "00000000",
	}
	return strings.Trim(lower, "x*") == "" || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
}

// isPath reports whether value names a place, as data.api_key or /oauth/token do.
func isPath(value string) bool {
	if !strings.ContainsAny(value, "./") {
		return false
	}
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("./[]#:", r) }) {
		if run(part, len(part), isWord) < len(part) || changes(part) > 2 && changes(part)*5 >= len(part) {
			return false
		}
	}
	return true
}

// isProse reports whether value is only words, or is not in a Latin script.
func isProse(value string) bool {
	word := strings.TrimRight(value, ",:;!?")
	word = strings.TrimPrefix(word[run(word, 3, isDigit):], "-") // as in "12-character"
	letters := run(word, len(word), func(c byte) bool { return isLetter(c) || c == '_' || c == '-' || c >= 0x80 })
	return value[0] >= 0x80 || letters == len(word) && changes(word)*4 < len(word) && (!isDigit(value[0]) || changes(value) == 0)
}

// isPhrase reports whether value is words joined by hyphens, as OAuth2-access-tokens is.
func isPhrase(value string) bool {
	oneDigit := strings.IndexAny(value, "0123456789") == strings.LastIndexAny(value, "0123456789")
	return strings.Count(value, "-")+strings.Count(value, "_") >= 2 && oneDigit && changes(value) <= 2
}

// isPublicID reports whether value is a UUID or an Ethereum address.
func isPublicID(value string) bool {
	if strings.HasPrefix(value, "0x") && len(value) == 42 {
		return true
	}
	return len(value) == 36 && value[8] == '-' && value[13] == '-' && value[18] == '-' && value[23] == '-' &&
		strings.Trim(value, "0123456789abcdefABCDEF-") == ""
}
