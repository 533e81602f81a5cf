package statichost

import (
	"encoding/json"
	"regexp"
	"strings"
)

// A vercelCondition is an item of "has" or "missing".
type vercelCondition struct {
	Type, Key string
	Value     json.RawMessage // a regular expression, or an object of operators
}

func (c vercelCondition) compile(negated bool) condition {
	var re *regexp.Regexp
	if text := ""; json.Unmarshal(c.Value, &text) == nil {
		re, _ = compileSmall("^(?:" + text + ")$") // one that Go cannot read is in doubt
	}
	return func(q request, values map[string]string) verdict {
		got, v := c.subject(q)
		switch {
		case v != yes:
		case c.Value == nil:
			values[c.Key] = got
		case re == nil:
			v = maybe
		default:
			groups := re.FindStringSubmatch(got)
			for i, group := range groups {
				values[re.SubexpNames()[i]] = group
			}
			v = verdictOf(groups != nil)
		}
		if negated {
			return yes - v
		}
		return v
	}
}

// subject returns what c asks about, and whether a plain request has it.
func (c vercelCondition) subject(q request) (string, verdict) {
	key := strings.ToLower(c.Key)
	switch {
	case c.Type == "host", c.Type == "header" && key == "host":
		return q.url.Hostname(), yes
	case c.Type == "query":
		query := q.url.Query()
		return query.Get(c.Key), verdictOf(query.Has(c.Key))
	case c.Type == "header" && key == "accept":
		return q.accept, yes
	case c.Type == "header" && (key == "user-agent" || strings.HasPrefix(key, "x-vercel-") || strings.HasPrefix(key, "x-forwarded-")):
		return "", maybe
	}
	return "", no
}
