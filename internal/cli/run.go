package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
)

func runCommand(c *console) *cobra.Command {
	l := &liveLearning{learning: learning{console: c}}
	cmd := &cobra.Command{
		Use:   "run {WORLD | -- COMMAND...}",
		Short: "Act on a world and learn from what follows",
		Long: `Act on a world and learn from what follows. WORLD is a name from "piaget worlds",
the .dot file of a Mealy machine, a .POMDP file, a saved model (.json), or gym:ID for a world of
Gymnasium. A COMMAND is a program that speaks the JSON lines that "piaget worlds --help" shows.

The schemas agent learns rules. With a reward or a goal it plans on them, explores what they do not
yet cover, tries its plans, and prints the best. With neither it experiments until its model
has settled, and says first what was tested. A reset that leaks state is shown, with exit code 2.
Where the task needs measurements, the control agent learns how they change, and searches that model
for a short plan. The gist agent finds a plan by experiment, in worlds that have a goal of their own.
--setting paper runs Jean as published where there is a goal or a reward. It runs CALM as published
elsewhere, and with --agent schemas or random.
With --frozen, the agent acts on the model in --from, for any goal, and prints its score.
Ctrl-C keeps the model and the record.`,
		Example: `  piaget run drink-machine
  piaget run gym:Taxi-v4 --steps 1600 -o taxi.json
  piaget run gym:Taxi-v4 --frozen --from taxi.json --goal 'row == 0 and column == 4'
  piaget run gym:CartPole-v1 -o pole.json
  piaget run squad -o squad.json
  piaget run squad:scenario=far --frozen --from squad.json
  piaget run squad:scenario=mountain --from squad.json --transfer
  piaget run cat --goal 'cat_distance < 2'
  piaget run flip --steps 100 --setting paper --journal
  piaget run broker.dot -o broker.json --record broker.csv`,
		Args: worldArguments(1),
		RunE: l.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&l.acting.Steps, "steps", 0, fmt.Sprintf("stop after `N` steps, resets included (default %d; experiments go on until they settle, at most %d)", agent.DefaultSteps, agent.MostSteps))
	flags.IntVar(&l.acting.Episodes, "episodes", 0, "stop after `N` episodes instead")
	flags.StringVar(&l.kind, "agent", "", fmt.Sprintf("the `KIND` of agent, one of %v (default: what suits the world and --from)", agent.Kinds()))
	flags.StringVar(&l.task.Goal, "goal", "", "reach `EXPR`, a condition on the sensors (default: the goal of --from or of the world, or else the reward)")
	flags.Float64Var(&l.task.Discount, "discount", 0, fmt.Sprintf("the share `P` of its worth that a reward keeps for each step ahead (default: the world's, or %v)", agent.DefaultDiscount))
	flags.BoolVar(&l.frozen, "frozen", false, "act on the model in --from, learn nothing, and print the score")
	l.gist.add(cmd)
	flags.StringVar(&l.record, "record", "", "write the steps to `LOG`, which learn and predict can read")
	l.escape = addSpreadsheetFlag(cmd)
	l.addFlags(cmd)
	l.world.addFlags(cmd)
	return cmd
}

// A liveLearning is one use of run.
type liveLearning struct {
	learning
	world        worldChoice
	acting       agent.Options
	task         piaget.Task
	kind, record string
	escape       *bool
	frozen       bool
	gist         gistFlags
	steps        atomic.Int64
}

func (l *liveLearning) run(cmd *cobra.Command, args []string) error {
	if err := l.checkFlags(cmd); err != nil {
		return err
	}
	w, err := l.world.open(l.console, cmd, args)
	if err != nil {
		return err
	}
	defer l.closeWorld(w)
	if err := cmp.Or(l.prepare(cmd, l.world.files...), checkTarget("--record", l.record, append(modelFiles(l.from, l.output), l.world.files...)...)); err != nil {
		return err
	}
	if !l.frozen {
		if err := l.checkBase(); err != nil {
			return err
		}
	}
	config, w, err := l.configure(cmd, w)
	if err != nil {
		return err
	}
	interrupt := l.catchInterrupt()
	a, err := agent.New(interrupt.stepping, w, config)
	if err != nil {
		return l.remedy(err)
	}
	if l.frozen {
		l.printFrozenPlan(a)
	}
	result, failure := l.drive(a, w.Spec())
	switch {
	case l.frozen:
		l.printScore(result, w.Spec(), config.Task)
	case result.Model != nil: // steps on a live system are dear, so a run that failed still keeps what it learned
		return cmp.Or(l.concludeRun(result, w, failure == nil), failure)
	}
	return failure
}

func (l *liveLearning) checkFlags(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case given("steps") && given("episodes"):
		return errors.New("give --steps or --episodes, not both")
	case given("steps") && l.acting.Steps < 1:
		return errors.New("--steps must be 1 or more")
	case given("episodes") && l.acting.Episodes < 1:
		return errors.New("--episodes must be 1 or more")
	}
	return l.checkAgentFlags(cmd)
}

// drive runs an agent, with the record and the progress line around it. If no step is taken, there is no result.
func (l *liveLearning) drive(a agent.Agent, spec world.Spec) (result agent.Result, err error) {
	record := recording{path: l.record, layout: spec.Layout(), exact: !*l.escape}
	l.acting.Seed = l.options.Seed
	l.acting.Record = func(step piaget.Step) error {
		l.steps.Add(1)
		return record.write(step)
	}
	doing := "learning"
	if l.frozen {
		doing = "acting"
	}
	stopProgress := l.showSteps(doing, &l.steps)
	interrupt := l.catchInterrupt()
	tally, failure := a.Run(interrupt.stepping, l.acting)
	if tally.Steps > 0 {
		result, err = a.Result(interrupt.thinking)
	}
	stopProgress()
	err = cmp.Or(failure, err, record.close())
	if tally.Steps > 0 {
		l.say("ran %d steps, %d of them resets", tally.Steps, tally.Episodes)
		if inputs := record.layout.Inputs; len(inputs) > 1 && record.hidesInputs() {
			l.say("note: to learn from %s, add --inputs %s", l.record, strings.Join(inputs, ","))
		}
	}
	return result, err
}
