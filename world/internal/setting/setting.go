// Package setting reads and writes the settings that follow the colon in a world's name.
package setting

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// A Setting ties a name to a variable: a *float64, *int, *uint64 or *string.
type Setting struct {
	Name  string
	Value any
	// Kind completes "NAME must be ...", for a value that cannot be read.
	Kind string
}

// Parse sets the variables from a list such as "determinism=0.8,seed=3". They hold the defaults before.
func Parse(list string, settings []Setting) error {
	if list == "" {
		return nil
	}
	defaults := Format(settings)
items:
	for item := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(item, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		for _, s := range settings {
			if s.Name != name {
				continue
			}
			if s.set(value) != nil {
				return fmt.Errorf("%s must be %s, not %q", name, s.Kind, value)
			}
			continue items
		}
		return fmt.Errorf("unknown setting %q; the settings and their defaults are %s", name, defaults)
	}
	return nil
}

func (s Setting) set(text string) (err error) {
	switch v := s.Value.(type) {
	case *float64:
		*v, err = strconv.ParseFloat(text, 64)
	case *int:
		*v, err = strconv.Atoi(text)
	case *uint64:
		*v, err = strconv.ParseUint(text, 10, 64)
	case *string:
		*v = text
	}
	return err
}

// Format returns the list that [Parse] reads.
func Format(settings []Setting) string {
	var items []string
	for _, s := range settings {
		items = append(items, fmt.Sprint(s.Name, "=", reflect.ValueOf(s.Value).Elem()))
	}
	return strings.Join(items, ",")
}
