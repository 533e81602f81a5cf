package ucp

import (
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

// maxListed is the most entries in evidence.
const maxListed = 100

// Discovery is the evidence of the step discover-profile.
type Discovery struct {
	Attempts []wellknown.Result `json:"attempts"`
}

// Kind returns "ucp/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Profile is the evidence of the step validate-profile.
type Profile struct {
	// Version is the date of the release that the profile names.
	Version string `json:"version"`
	// Buyer is set when it has services that need an endpoint, and gives none: it
	// then describes a buying agent, not a shop.
	Buyer        bool `json:"buyer,omitempty"`
	ServiceCount int  `json:"service_count"`
	// Entries holds the first 100.
	Entries []Entry `json:"entries,omitempty"`
}

// An Entry is one thing that a profile declares.
type Entry struct {
	Name    string `json:"name"`
	Role    Role   `json:"role"`
	Version string `json:"version,omitempty"`
	// Endpoints are those of a service.
	Endpoints []string `json:"endpoints,omitempty"`
}

// A Role says which of a profile's lists an entry is in.
type Role string

// The roles.
const (
	RoleService        Role = "service"
	RoleCapability     Role = "capability"
	RolePaymentHandler Role = "payment_handler"
)

// Kind returns "ucp/profile".
func (Profile) Kind() string { return ID + "/profile" }

// Tables shows the entries.
func (p Profile) Tables() []evidence.Table {
	return []evidence.Table{{Title: "UCP services and capabilities", Rows: "entries", Columns: []evidence.Column{
		{Heading: "Name", Member: "name"},
		{Heading: "Role", Member: "role", Marks: map[string]evidence.Mark{string(RolePaymentHandler): {Text: "payment handler"}}},
		{Heading: "Version", Member: "version"}, {Heading: "Endpoints", Member: "endpoints"},
	}}}
}

func describe(version string, all []entry) Profile {
	record := Profile{Version: version}
	remote, reachable := false, false
	for _, e := range all {
		row := Entry{Name: prose.Name(e.name.Text()), Role: e.role, Version: prose.Name(e.node.Get("version").Text())}
		for _, endpoint := range e.endpoints() {
			row.Endpoints, reachable = append(row.Endpoints, prose.Name(endpoint.Text())), true
		}
		if e.role == RoleService {
			record.ServiceCount++
			remote = remote || e.node.Get("transport").Text() != "embedded" && !e.node.Get("embedded").Exists()
		}
		if len(record.Entries) < maxListed {
			record.Entries = append(record.Entries, row)
		}
	}
	record.Buyer = remote && !reachable
	return record
}
