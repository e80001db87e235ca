package table

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/piaget/piaget/logfile/internal/cell"
)

// Truncated names the flag that ends an episode without being a result of it.
const Truncated = "truncated"

// Names that give a column its role by default, the most telling first.
var (
	inputNames   = []string{"action", "input"}
	episodeNames = []string{"episode", "session", "trace", "case", "case:concept:name"}
	timeNames    = []string{"timestamp", "time:timestamp", "datetime", "time", "_time", "date", "step"}
)

var idSuffix = regexp.MustCompile(`[ _.-]?id$`)

// Key is the same for all spellings of one column's name, escaped or not.
func Key(name string) string {
	if cell.IsFormula(name) {
		name = strings.TrimLeft(name, "'")
	}
	return strings.ToLower(norm.NFC.String(strings.TrimSpace(name)))
}

// Index finds a column in any spelling, or returns -1.
func Index(names []string, name string) int {
	key := Key(name)
	return slices.IndexFunc(names, func(other string) bool { return Key(other) == key })
}

// Absent returns the wanted names that a header lacks.
func Absent(wanted, header []string) []string {
	present := map[string]bool{}
	for _, name := range header {
		present[Key(name)] = true
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return present[Key(name)] })
}

// Meaning returns what a name implies by default ("input", "episode", "time", "end of episode" or ""), and the name's rank among its like.
func Meaning(name string) (role string, rank int) {
	name = Key(name)
	if name == Truncated {
		return "end of episode", 0
	} else if i := slices.Index(inputNames, name); i >= 0 {
		return "input", i
	} else if i := slices.Index(timeNames, name); i >= 0 {
		return "time", i
	} else if i := slices.Index(episodeNames, idSuffix.ReplaceAllString(name, "")); i >= 0 {
		return "episode", i
	}
	return "", 0
}

// HasMeaning reports whether a name gives its column a role.
func HasMeaning(name string) bool {
	role, _ := Meaning(name)
	return role != ""
}
