// Package action holds the scripts of the GitHub Action that action.yml defines,
// and their tests. It has no API.
package action
