package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world/mealy"
)

// A shown model has the name of its file, and the explanation that was asked for.
type shown struct {
	name        string
	model       *piaget.Model
	explanation piaget.Explanation
	say         func(format string, args ...any)
}

type format func(io.Writer, shown) error

var formats = map[string]format{
	"text":    explained(piaget.Explanation.String),
	"dot":     explained(report.DOT),
	"mermaid": explained(report.Mermaid),
	"json":    writeJSON,
	"html":    writeModelPage,
	"mealy":   writeMealy,
}

func showCommand(c *console) *cobra.Command {
	var name, about string
	names := slices.Sorted(maps.Keys(formats))
	cmd := &cobra.Command{
		Use:   "show MODEL",
		Short: "Print or draw a model",
		Long: `Print or draw a model, in one of these formats:

  text     any plan, each hidden element, the rules by action, and a small machine whole
  json     the same, for programs
  html     one page for people, with search, diagrams and maps, that works offline
  dot      a Graphviz diagram of what decides what, each element's states, and a small machine
  mermaid  the same diagram, for Markdown pages
  mealy    one flat Mealy machine, as AALpy and "piaget run" read it

The page draws some of the steps learned from, if MODEL.steps is there. To share a page
without them, make it from a copy of the model file alone.`,
		Example: `  piaget show door.json
  piaget show plant.json --about pump
  piaget show door.json --format html > door.html
  piaget show door.json --format dot | dot -Tsvg > door.svg`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			write, ok := formats[name]
			if !ok {
				return fmt.Errorf("unknown format %q; use one of: %s", name, strings.Join(names, ", "))
			}
			model, err := piaget.Load(args[0])
			if err != nil {
				return err
			}
			explanation := model.Explain()
			if cmd.Flags().Changed("about") {
				if explanation, err = explanation.About(about); err != nil {
					return err
				}
			}
			return write(c.out, shown{filepath.Base(args[0]), model, explanation, c.say})
		},
	}
	cmd.Flags().StringVar(&name, "format", "text", "the `FORMAT`: "+strings.Join(names, ", "))
	cmd.Flags().StringVar(&about, "about", "", "tell only what concerns `COLUMN`, as text in a dozen lines")
	cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func explained(render func(piaget.Explanation) string) format {
	return func(w io.Writer, s shown) error {
		_, err := io.WriteString(w, render(s.explanation))
		return err
	}
}

func writeModelPage(w io.Writer, s shown) error {
	return writePage(w, report.ModelPage(s.name, s.model, s.explanation))
}

func (c *console) writePage(page report.Page) error {
	c.paged = true
	return writePage(c.out, page)
}

func writePage(w io.Writer, page report.Page) error {
	html, err := page.HTML()
	if err == nil {
		_, err = w.Write(html)
	}
	return err
}

func writeJSON(w io.Writer, s shown) error { return encodeJSON(w, s.explanation) }

func encodeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func writeMealy(w io.Writer, s shown) error {
	if s.explanation.Subject != "" {
		return errors.New("a Mealy machine is of the whole model; leave out --about, or choose another format")
	}
	if s.model.Gist() != nil && s.model.Steps() == 0 {
		return errors.New("the model holds a plan and no rules; draw it with --format dot")
	}
	machine, err := s.model.Mealy()
	if err != nil {
		return err
	}
	for _, note := range guessesIn(machine, s.model.Tested()) {
		s.say("note: %s", note)
	}
	return machine.WriteDOT(w)
}

// guessesIn tells what a model's flat machine states without knowing it.
func guessesIn(machine mealy.Machine, tested *rule.Tested) (notes []string) {
	if tested != nil && tested.Settled {
		return tested.UntriedSentences()
	} else if tested != nil {
		notes = append([]string{tested.Headline() + "."}, tested.UntriedSentences()...)
	}
	unknown := 0
	for _, state := range machine.States {
		for _, t := range state {
			unknown += numeric.Count(slices.Contains(strings.Split(t.Output, ","), "?"))
		}
	}
	if unknown > 0 {
		notes = append(notes, fmt.Sprintf("The output ? is one that was never seen, or is left to chance: %s.", phrase.Plural(unknown, "transition")))
	}
	return notes
}
