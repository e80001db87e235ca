package phrase

import (
	"path"
	"strings"
)

// MatchesGlob reports whether a column's name fits a pattern, in any letter case. A slash is a letter like any other.
func MatchesGlob(pattern, name string) bool {
	flatten := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }
	ok, _ := path.Match(flatten(pattern), flatten(name)) // a malformed pattern matches nothing
	return ok
}
