package world_test

import (
	"strings"
	"testing"

	"github.com/piaget/piaget/world"
)

var goalSensors = []world.Sensor{{Name: "distance", Number: true}, {Name: "seen"}, {Name: "fuel left", Number: true}}

func TestGoalMet(t *testing.T) {
	for _, c := range []struct {
		condition, values string
		want              bool
	}{
		{`distance < 2 and seen == "no"`, "1.5,no,", true},
		{`distance < 2 and seen == "no"`, "1.5,yes,", false},
		{`distance < 2`, ",no,", false},
		{`distance == 1`, "1.00,,", true},
		{`$env["fuel left"] > 3`, ",,4", true},
		{`$env["fuel left"] > 3`, ",,2", false},
	} {
		goal, err := world.NewGoal(c.condition, goalSensors)
		if err != nil {
			t.Fatal(err)
		}
		if got := goal.Met(strings.Split(c.values, ",")); got != c.want {
			t.Errorf("%s on %s: got %v", c.condition, c.values, got)
		}
	}
}

func TestBadGoalsListTheSensors(t *testing.T) {
	for _, condition := range []string{"range < 2", "distance", "seen == no", "seen < 3", "distance <", "true", ""} {
		if _, err := world.NewGoal(condition, goalSensors); err == nil || !strings.Contains(err.Error(), "distance, seen, fuel left") {
			t.Errorf("%q: got %v", condition, err)
		}
	}
}

func TestAGoalCannotNameASymbolThatIsNeverShown(t *testing.T) {
	sensors := []world.Sensor{{Name: "seen", Values: []string{"no", "yes"}}}
	for condition, refused := range map[string]bool{`seen == "Yes"`: true, `"maybe" != seen`: true, `seen == "yes"`: false, `seen != ""`: false} {
		if _, err := world.NewGoal(condition, sensors); refused != (err != nil) || refused && !strings.Contains(err.Error(), "no, yes") {
			t.Errorf("%s: got %v", condition, err)
		}
	}
}
