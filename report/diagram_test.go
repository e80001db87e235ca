package report

import (
	"fmt"
	"html"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/rule"
)

func is(column string, source rule.Source, values ...string) []rule.Condition {
	return []rule.Condition{{Column: column, Source: source, Values: values}}
}

func gives(column, value string) []rule.Expectation {
	return []rule.Expectation{{Column: column, Value: value}}
}

// latch has every kind of arrow. One action and the name of an output are the caller's.
func latch(action, lamp string) piaget.Explanation {
	return piaget.Explanation{
		Inputs: []string{"key"}, Outputs: []string{lamp, "echo", "dice"},
		Rules: []piaget.Rule{
			{Action: is("key", rule.Input, "look"), Context: is("h", rule.Hidden, "set"), Expect: gives(lamp, "on")},
			{Context: is(lamp, rule.Previous, "on"), Expect: gives("echo", "yes")},
		},
		Hidden: []piaget.Element{{
			Name: "h", Values: []string{"clear", "set"}, Start: rule.Expectation{Value: "clear"}, Episodes: 3,
			Decides: []rule.Influence{{Column: lamp}},
			Updates: []piaget.Rule{
				{Action: is("key", rule.Input, action), Expect: gives("h", "set")},
				{Action: is("key", rule.Input, "tap"), Context: is("h", rule.Hidden, "set"), Expect: gives("h", "clear")},
				{Action: is("key", rule.Input, "look"), Expect: []rule.Expectation{{Column: "h", Unchanged: true}}},
				{Action: is("key", rule.Input, "shake"), Expect: []rule.Expectation{{Column: "h", Chance: []rule.Odds{{Value: "set", Share: 0.75}, {Value: "clear", Share: 0.25}}}}},
			},
		}},
	}
}

func TestDiagram(t *testing.T) {
	var got []string
	for _, p := range newDiagram(latch("hold", "lamp")) {
		for _, n := range p.nodes {
			got = append(got, fmt.Sprint(n.id, n.lines))
		}
		for _, a := range p.arrows {
			got = append(got, fmt.Sprint(a.from, map[bool]string{false: " - ", true: " ~ "}[a.dashed], a.to, a.lines))
		}
	}
	want := []string{
		"n0[key]", "n1[h]", "n2[lamp key = look, if h is set -> lamp = on]", "n3[echo if lamp was on -> echo = yes]", "idle[No rule found dice]",
		"n0 - n2[]", "n2 ~ n3[previous]", "n0 - n1[]", "n1 - n2[]",
		"h0v0[clear]", "h0v1[set]", "h0start[]",
		"h0start - h0v0[start]", "h0v0 - h0v1[key = hold]", "h0v1 - h0v0[key = tap]",
		"h0v0 ~ h0v1[key = shake (75%)]", "h0v1 ~ h0v0[key = shake (25%)]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

const awkward = `</script><C-v>:\N&lt;|#1;` + "`"

func TestGraphvizDrawsAnyLabelAsWritten(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	dot := exec.Command("dot", "-Tsvg")
	dot.Stdin = strings.NewReader(DOT(latch(awkward, "a\"b\nc\\")))
	svg, err := dot.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, svg)
	}
	for _, want := range []string{">key = " + awkward + "<", `>"a\"b\nc\\"<`} {
		if !strings.Contains(html.UnescapeString(string(svg)), want) {
			t.Errorf("the drawing lacks %s:\n%s", want, svg)
		}
	}
}

func TestLabelsAreEscaped(t *testing.T) {
	e := latch(awkward, `"`)
	for text, want := range map[string]string{
		DOT(e):     `h0v0 -> h0v1 [label="key = </script><C-v>:\\N&amp;lt;|#1;` + "`" + `"];`,
		Mermaid(e): `h0v0 -->|"key = #60;#47;script#62;#60;C#45;v#62;#58;#92;N#38;lt#59;#124;#35;1#59;#96;"| h0v1`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no line %s in:\n%s", want, text)
		}
	}
}
