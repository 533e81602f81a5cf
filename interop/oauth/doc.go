// Package oauth holds the verdicts of the oauth check to how far the official MCP
// clients get in signing in.
package oauth
