package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

func acceptCommand(c *console) *cobra.Command {
	a := &accepting{checking: checking{console: c}}
	cmd := &cobra.Command{
		Use:   "accept MODEL LOG... --line N",
		Short: "Say that an incident was fine",
		Long: `Say that an incident was fine, by its first line as check reported it. From then on check reports
neither it nor its like: the same symptoms in the same columns, up to half as large again and twice
as long. All else is reported as before. Give the flags that check was given.

MODEL is saved in place, unless -o names another. "piaget show" lists what has been accepted.`,
		Example: `  piaget accept boiler.json today.csv --line 300
  piaget accept boiler.json --undo`,
		Args: func(cmd *cobra.Command, args []string) error {
			if a.undo {
				return arguments(1, 1)(cmd, args)
			}
			return arguments(2, math.MaxInt)(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.run(args) },
	}
	a.addFlags(cmd)
	cmd.Flags().IntSliceVar(&a.lines, "line", nil, "the incidents' first `LINES`, with commas")
	cmd.Flags().StringVarP(&a.output, "output", "o", "", "save the result as `MODEL`, and leave the first as it is")
	cmd.Flags().BoolVar(&a.undo, "undo", false, "take back the incident that was accepted last")
	return cmd
}

// An accepting is one use of accept.
type accepting struct {
	checking
	output string
	lines  []int
	undo   bool
}

func (a *accepting) run(args []string) error {
	if a.output == "" {
		a.output = args[0]
	}
	model, err := a.prepare(args[0], args[1:])
	if err != nil {
		return err
	}
	if err := checkModelTarget(a.output, args[1:]...); err != nil {
		return err
	}
	var changed *piaget.Model
	before, verb := model.Accepted(), "accepted"
	if a.undo {
		if len(before) == 0 {
			return fmt.Errorf("%s has no accepted incident to take back", args[0])
		}
		changed, verb = model.WithAccepted(before[:len(before)-1]), "took back"
	} else if changed, err = a.accept(model, args[1:]); err != nil {
		return err
	}
	if err := changed.Save(a.output); err != nil {
		return err
	}
	after := changed.Accepted()
	for _, acceptance := range append(before[min(len(after), len(before)):], after[min(len(after), len(before)):]...) {
		a.print(fmt.Sprintf("%s %s\n", verb, acceptance))
	}
	a.say("saved %s (incidents accepted: %d)", a.output, len(after))
	return nil
}

// accept checks a log, and returns the model with the incidents at the lines accepted.
func (a *accepting) accept(model *piaget.Model, paths []string) (*piaget.Model, error) {
	if len(a.lines) == 0 {
		return nil, errors.New("say which incident was fine, by its first line as check reported it: --line N")
	}
	if len(a.groupLogs(paths, logfile.Options{}, new(model.Layout()))) > 1 {
		return nil, errors.New("a line's number can mean only one log; give the log that has the incident")
	}
	var incidents []piaget.Incident
	a.take = func(found []piaget.Incident) {
		for _, incident := range found {
			if incident.Again { // it has grown since a pipe's wait had it told
				incidents = slices.DeleteFunc(incidents, func(early piaget.Incident) bool { return early.Number == incident.Number })
			}
			incidents = append(incidents, incident)
		}
	}
	if err := withLog(paths, func(source logFiles) error { return a.checkLog(model, source) }); err != nil {
		return nil, err
	}
	for _, line := range a.lines {
		incident, err := piaget.IncidentAt(incidents, line)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was changed", a.name, err)
		}
		if model, err = model.Accepting(incident); err != nil {
			return nil, err
		}
	}
	return model, nil
}
