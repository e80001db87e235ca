package explain_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/rule"
)

func TestALockIsWordedAsASwitchThatDecidesPushes(t *testing.T) {
	words := learntest.Door(1000, 1, false).Model(t).Wording()
	lock := words.Element(0)
	if d := lock.Decides; lock.Kind != rule.Switch || len(d) != 1 || d[0].Column != "door" || len(d[0].Action) != 1 || d[0].Action[0].String() != "action = push" {
		t.Errorf("got\n%s", lock)
	}
	var opening []string
	steps := 0
	for _, r := range words.OutputRules() {
		steps += r.Support
		if r.Then() == "door = open" {
			opening = append(opening, r.When())
		}
	}
	if steps != 1000 || !slices.Equal(opening, []string{"action = push, if hidden1 is " + lock.Start.Value}) {
		t.Errorf("the rules cover %d steps, and the door opens when %q", steps, opening)
	}
}

func TestAPumpIsWordedByItsThresholds(t *testing.T) {
	var texts []string
	for _, control := range learntest.Tank(3000, 1, 40).Model(t).Wording().Controls() {
		for _, transition := range control.Switches {
			texts = append(texts, control.Column+" "+transition.Text)
		}
	}
	slices.Sort(texts)
	if want := []string{"pump turns off when level rises above 40", "pump turns on when level falls below 20"}; !slices.Equal(texts, want) {
		t.Errorf("got %q", texts)
	}
}

func TestOnlyTheJointRulesThatSayMoreAreWorded(t *testing.T) {
	log := learntest.Log{Layout: experience.Layout{Inputs: []string{"action"}, Outputs: []string{"echo", "coin", "won"}}}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		action, coin := [...]string{"a", "b"}[rng.IntN(2)], [...]string{"heads", "tails"}[rng.IntN(2)]
		log.Steps = append(log.Steps, experience.Step{Inputs: []string{action}, Outputs: []string{action, coin, strconv.FormatBool(coin == "heads")}})
	}
	m := log.Model(t)
	var texts []string
	for _, r := range m.Wording().JointRules(&m.Unfold(nil).Joint().Joint, nil) {
		texts = append(texts, r.String())
	}
	slices.Sort(texts)
	if want := []string{"if coin comes out heads -> won = true", "if coin comes out tails -> won = false"}; !slices.Equal(texts, want) {
		t.Errorf("got %q", texts)
	}
}
