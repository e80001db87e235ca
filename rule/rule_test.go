package rule

import (
	"strings"
	"testing"
)

func TestAConditionOnAMissingTimeSaysSo(t *testing.T) {
	c := Condition{Source: Time, Reads: "time since the previous row", Op: "=", Values: []string{""}}
	if got := c.String(); got != "time since the previous row = (none)" {
		t.Error(got)
	}
}

func TestATableListsTheSetsThatTheUserHasNamed(t *testing.T) {
	e := Element{
		Name: "hidden1", Kind: Table, Values: []string{"s0", "s1", "s2"}, Names: []ValueName{{Name: "s0"}, {Name: "s1"}, {Name: "s2"}},
		Groups: []Group{{Name: "locked", Values: []string{"s0", "s2"}}},
	}
	if got := e.String(); !strings.Contains(got, "locked: s0, s2") {
		t.Error(got)
	}
}
