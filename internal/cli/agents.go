package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
)

// firstGiven returns the first of some flags that the user set, or "".
func firstGiven(cmd *cobra.Command, names ...string) string {
	if i := slices.IndexFunc(names, cmd.Flags().Changed); i >= 0 {
		return "--" + names[i]
	}
	return ""
}

// checkAgentFlags refuses what is wrong whichever agent is chosen.
func (l *liveLearning) checkAgentFlags(cmd *cobra.Command) error {
	switch forLearning := firstGiven(cmd, "setting", "use", "output", "transfer", "noise", "max-hidden", "memory", "journal"); {
	case l.kind != "" && !slices.Contains(agent.Kinds(), agent.Kind(l.kind)):
		return fmt.Errorf("unknown agent %q; use one of %v", l.kind, agent.Kinds())
	case cmd.Flags().Changed("discount") && !(l.task.Discount > 0 && l.task.Discount <= 1):
		return errors.New("--discount must be above 0 and at most 1")
	case l.kind == string(agent.ControlAgent) && l.options.Setting == piaget.PaperSetting:
		return errors.New("no paper describes the control agent; leave out --setting, or leave out --agent")
	case l.frozen && l.from == "" && l.kind != string(agent.RandomAgent):
		return errors.New("--frozen needs a model to act on; add --from MODEL")
	case l.frozen && forLearning != "":
		return fmt.Errorf("--frozen learns nothing; leave out %s", forLearning)
	}
	return nil
}

// configure returns the agent that the flags ask for, and the world as it takes it.
func (l *liveLearning) configure(cmd *cobra.Command, w world.World) (agent.Config, world.World, error) {
	c := agent.Config{
		Kind: agent.Kind(l.kind), Task: l.task, From: l.base, Transfer: l.transfer, Frozen: l.frozen,
		Learning: l.options, Paper: l.options.Setting == piaget.PaperSetting,
	}
	// Naming the default setting chooses the same agent as naming the other, so that the two can be compared.
	if c.Kind == "" && (firstGiven(cmd, "use") != "" || firstGiven(cmd, "setting") != "" && c.SuitsJean(w.Spec())) {
		c.Kind = agent.GistAgent
	}
	if l.continues() && !cmd.Flags().Changed("goal") {
		c.Task.Goal = l.base.Task().Goal
	}
	if l.continues() && !cmd.Flags().Changed("discount") {
		c.Task.Discount = l.base.Task().Discount
	}
	c, w, err := c.Resolve(w)
	if err != nil { // the flags have been checked, so the fault is the model's
		return c, w, fmt.Errorf("%s: %w; give a model of this world, or add --transfer", l.from, err)
	}
	if c.Task.Goal != "" {
		if _, err := world.NewGoal(c.Task.Goal, w.Spec().Sensors); err != nil {
			return c, w, err
		}
	}
	if err := l.checkFlagsSuit(cmd, c.Kind); err != nil {
		return c, w, err
	}
	switch {
	case c.Kind == agent.GistAgent && !l.frozen:
		err = l.configureGist(cmd, &c, w.Spec())
	case l.transfer && c.Kind == agent.ControlAgent:
		l.say("note: the search starts from the plan in %s, and the dynamics are learned anew", l.from)
	case l.transfer:
		err = l.introduceTransfer(w.Spec().Layout())
	}
	return c, w, err
}

// checkFlagsSuit refuses the flags that an agent would pass over.
func (l *liveLearning) checkFlagsSuit(cmd *cobra.Command, kind agent.Kind) error {
	forGist := firstGiven(cmd, "use")
	forRules := firstGiven(cmd, "noise", "max-hidden", "memory", "journal")
	forPlans := firstGiven(cmd, "goal", "discount")
	switch {
	case kind != agent.GistAgent && forGist != "":
		return fmt.Errorf("%s is for the gist agent; leave it out, or leave out --agent", forGist)
	case kind == agent.RandomAgent && !l.frozen && forPlans != "":
		return fmt.Errorf("%s is for an agent that plans; leave it out, or leave out --agent", forPlans)
	case kind == agent.GistAgent && forRules != "":
		return fmt.Errorf("%s is for learning rules, and the gist agent learns a plan; leave it out, or add --agent random", forRules)
	case kind == agent.GistAgent && cmd.Flags().Changed("discount"):
		return errors.New("the gist agent sets its own discount, by the length of its trials; leave out --discount")
	case kind == agent.GistAgent && l.frozen && cmd.Flags().Changed("goal"):
		return errors.New("a gist keeps its goal; leave out --goal, or learn another gist")
	}
	return nil
}

// remedy words an error of [agent.New] in terms of the command's flags and files.
func (l *liveLearning) remedy(err error) error {
	switch {
	case errors.Is(err, agent.ErrNoAim):
		return errors.New("--frozen has nothing to play for in a world without rewards; add --goal EXPR")
	case errors.Is(err, agent.ErrNoRules):
		return fmt.Errorf("%s holds no rules to plan on; leave out --agent", l.from)
	case errors.Is(err, agent.ErrNoPlan) && l.transfer:
		return fmt.Errorf("%s holds no plan to transfer; to transfer its rules, add --agent random", l.from)
	case errors.Is(err, agent.ErrNoPlan):
		return noPlan(l.from)
	case l.frozen && errors.Is(err, piaget.ErrNoSteps):
		return fmt.Errorf("%s: %w; a plan is made from them, so put its steps file beside it", l.from, err)
	case l.frozen:
		return fmt.Errorf("%s: %w", l.from, err)
	}
	return err
}
