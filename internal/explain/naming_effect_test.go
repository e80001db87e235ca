package explain

import (
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/schema"
)

func TestAmongManyValuesOnlyAClearLeadGivesAName(t *testing.T) {
	light := &experience.Vocabulary{}
	on, off := light.Add("on"), light.Add("off")
	theory := hidden.NewTheory(hidden.Frame{Outputs: 1})
	theory.Elements = make([]hidden.Element, 1)
	tree := &schema.Schema{Feature: theory.Feature(hidden.Hidden, 0)}
	for i, n := range []int{91, 90, 89, 50, 5} { // of 100 results are on
		decider := &schema.Schema{Expectation: schema.Expectation{Chance: true, Support: 100, Counts: []schema.Count{{Value: on, N: n}, {Value: off, N: 100 - n}}}}
		tree.Branches = append(tree.Branches, schema.Branch{Values: []experience.Value{experience.Value(i + 1)}, Schema: decider})
	}
	theory.Outputs[0].Tree = tree
	w := Wording{Layout: experience.Layout{Outputs: []string{"light"}}, Vocabularies: []*experience.Vocabulary{light}, Theory: theory}
	ids := []string{"", "s0", "s1", "s2", "s3", "s4"}
	n := naming{ids: ids, names: slices.Clone(ids)}
	w.nameByEffect(0, &n)
	if want := []string{"", "s0", "s1", "s2", "s3", "in favour of light = off"}; !slices.Equal(n.names, want) {
		t.Errorf("got %q", n.names)
	}
}
