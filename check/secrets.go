package check

import "github.com/agentready/agentready/internal/secret"

// A Secret is a credential that was found in a site's text.
type Secret struct {
	// Value is for [Target.Redact].
	Value string
	// Kind names it in words, such as "bearer token".
	Kind string
}

// Secrets returns the credentials in the value of a field, known by their form
// or by the field's name, which may be empty. Placeholders, paths, cursors and
// UUIDs are not secrets.
func Secrets(field, value string) []Secret {
	var found []Secret
	for _, m := range secret.Find(value) {
		found = append(found, Secret{value[m.Start:m.End], m.Kind})
	}
	if kind, ok := secret.InField(field, value); ok && found == nil {
		return []Secret{{value, kind}}
	}
	return found
}
