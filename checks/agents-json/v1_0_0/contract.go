package agentsjson

import (
	"cmp"
	"strconv"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
)

// A contract is a Wildcard or Wildcard-like document, read into one model.
type contract struct {
	root      tree.Node
	shape     Shape
	sources   []*source
	overrides []tree.Node
	actions   []*action // those at the top level, which flows may name
	flows     []*flow
	links     []tree.Node // those at the top level

	allActions []*action // those at the top level, then those of each flow
	allFields  []*fields // that the flows and actions declare

	// These say that a member has the wrong type. That has been reported, so
	// what follows from it is not.
	badSources, badFlows bool

	sourceByID map[string]*source
	actionByID map[string]*action
}

// An id is a name, and where it is written.
type id struct {
	name string
	at   tree.Node
}

// quoted names a thing in a message.
func (i id) quoted() string {
	if i.name == "" {
		return "(no id)"
	}
	return strconv.Quote(prose.Name(i.name))
}

type source struct {
	id
	node     tree.Node
	ref      tree.Node // its URL as written, or node if it is inline
	inline   bool      // node is the description itself
	optional bool      // it is only hinted at, so not finding it is no fault

	url   string
	state SourceState
	api   *openapi.API // if it loaded
	need  need         // what it demands of every call
}

type flow struct {
	id
	node    tree.Node
	actions []*action
	links   []tree.Node
	fields  *fields // nil if it declares none
	damaged bool    // a part of it could not be read
}

// An action is a step of a flow, or a definition at the top level.
type action struct {
	id
	node tree.Node

	// What it calls: a name, a route, or nothing if it is only prose.
	sourceID     tree.Node
	callee       id
	method, path string
	fields       *fields

	binding    binding
	source     *source
	definition *action    // the top-level action that it names
	operation  *operation // if it is bound
}

// called returns the operation of a, or one of which nothing is known.
func (a *action) called() *operation { return cmp.Or(a.operation, new(operation)) }

// A binding says what became of an action's reference.
type binding int

const (
	unverified binding = iota // its source could not be read
	bound
	sentence
	noSuchSource
	noSuchOperation
)

// An operation is what an action calls: one from a source, or one defined in place.
type operation struct {
	method, path string
	description  string
	io           ports

	source   *source            // nil if it is defined in place
	model    *openapi.Operation // likewise
	fields   *fields            // likewise: its parameters, for examples
	supplied map[string]bool    // inputs that an override sets, as "root.name"
}

// Ports are the values that a field path can address.
type ports struct {
	at           map[string]schema.Shape // by the root of a path
	bodyRequired bool
	noBody       bool // it is known to take none
	textBody     bool // its body's values travel as text
}

// fields are the inputs and output that a flow or an action declares.
type fields struct {
	parameters   []parameter
	wholeInput   tree.Node   // the parameters as one object schema
	bodies       []tree.Node // the schema of each media type
	bodyRequired bool
	success      tree.Node

	schemas  []schema.Root
	examples []schema.Example // beside the schemas and, once they are linted, inside them
}

type parameter struct {
	name         string
	node, schema tree.Node
	required     bool
}
