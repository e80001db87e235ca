package logfile

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/piaget/piaget/experience"
)

// truncated names the flag that ends an episode without being a result of it.
const truncated = "truncated"

// Names that give a column its role by default, the most telling first.
var (
	inputNames   = []string{"action", "input"}
	episodeNames = []string{"episode", "session", "trace", "case"}
	timeNames    = []string{"timestamp", "datetime", "time", "date", "step"}
)

var idSuffix = regexp.MustCompile(`[ _.-]?id$`)

// key is the same for all spellings of one column's name, escaped or not.
func key(name string) string {
	if isFormula(name) {
		name = strings.TrimLeft(name, "'")
	}
	return strings.ToLower(norm.NFC.String(strings.TrimSpace(name)))
}

// defaultRole returns the role that a name implies, or "", and the name's rank among its like.
func defaultRole(name string) (role Role, rank int) {
	name = key(name)
	if name == truncated {
		return End, 0
	} else if i := slices.Index(inputNames, name); i >= 0 {
		return Input, i
	} else if i := slices.Index(timeNames, name); i >= 0 {
		return Time, i
	} else if i := slices.Index(episodeNames, idSuffix.ReplaceAllString(name, "")); i >= 0 {
		return Episode, i
	}
	return "", 0
}

func hasMeaning(name string) bool {
	role, _ := defaultRole(name)
	return role != ""
}

// isOutcome reports whether an output tells how an action went, rather than what a sensor showed.
func isOutcome(name string) bool { return name == experience.Reward || name == experience.Terminated }

// absent returns the wanted names that a header lacks.
func absent(wanted, header []string) []string {
	present := map[string]bool{}
	for _, name := range header {
		present[key(name)] = true
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return present[key(name)] })
}

// matchesGlob is path.Match in any letter case, and for names such as "flow m3/h", which are no paths.
func matchesGlob(pattern, name string) bool {
	flatten := func(s string) string { return strings.ReplaceAll(key(s), "/", "\x00") }
	ok, _ := path.Match(flatten(pattern), flatten(name)) // a malformed pattern matches nothing
	return ok
}

// checkLayout refuses a layout that no log can hold, by itself or beside some other columns.
func checkLayout(layout experience.Layout, others ...string) error {
	if err := layout.Validate(); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, name := range append(layout.Columns(), others...) {
		if seen[key(name)] {
			return fmt.Errorf("a log cannot have two columns named %s (letter case aside); rename one", quote(name))
		}
		seen[key(name)] = true
	}
	return nil
}
