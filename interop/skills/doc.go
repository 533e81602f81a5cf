// Package skills holds the agent-skills check to the npm skills client: the skills
// that the check says can be installed must be those that the client lists.
package skills
