// Package mcp runs the mcp check against servers of the official Go and TypeScript
// SDKs, and holds its verdicts to those of the TypeScript clients.
package mcp
