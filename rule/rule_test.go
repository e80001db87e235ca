package rule

import "testing"

func TestAConditionOnAMissingTimeSaysSo(t *testing.T) {
	c := Condition{Source: Time, Reads: "time since the previous row", Op: "=", Values: []string{""}}
	if got := c.String(); got != "time since the previous row = (none)" {
		t.Error(got)
	}
}
