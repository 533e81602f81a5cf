// Package executability checks which agents can finish a job on a site, by the
// UAIX Agent Executability Matrix 3.84.0.
//
// An agent can discover an endpoint and still be unable to use it: it cannot
// POST JSON, finds no form, or cannot read its result back. The check reads the
// route records in a site's manifests, raises the matrix's five warnings, and
// places the site on a [Ladder] of eight levels. [Routes] gives the lowest level
// of agent that can complete each route.
//
// It judges what a site declares, and whether the declared forms exist. It never
// calls a route. The matrix has no fields for some of its requirements; those
// are keyword tests, and are marked as heuristic.
package executability

// ID is the id of the check.
const ID = "agent-executability"
