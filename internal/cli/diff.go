package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
)

func diffCommand(c *console) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "diff BEFORE AFTER",
		Short: "Tell what changed between two models",
		Long: `Tell what changed between two models: the rules, thresholds and relations that differ, a
sensor's offset, gain or noise, and a shortest sequence of actions that shows a difference.

A difference counts only if the steps that the two models remember bear it out, so two logs of one
system have none. Without their steps files, the rules are compared as they are stated.
The exit code is 1 if there is a difference.`,
		Example: `  piaget diff firmware-1.json firmware-2.json`,
		Args:    arguments(2, 2),
		RunE:    func(_ *cobra.Command, args []string) error { return diff(c, format, args[0], args[1]) },
	}
	cmd.Flags().StringVar(&format, "format", "text", "the `FORMAT`: text or json")
	cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func diff(c *console, format, beforePath, afterPath string) error {
	if format != "text" && format != "json" {
		return fmt.Errorf("unknown format %q; use text or json", format)
	}
	before, err := loadRules(beforePath, piaget.Load)
	if err != nil {
		return err
	}
	after, err := loadRules(afterPath, piaget.Load)
	if err != nil {
		return err
	}
	comparison, err := before.Diff(after)
	if err != nil {
		return err
	}
	for i, model := range []*piaget.Model{before, after} {
		if err := model.CheckSteps(); err != nil {
			c.say("note: %s: %v, so the rules are compared as they are stated, and not tried on the logs", [...]string{beforePath, afterPath}[i], err)
		}
	}
	for _, note := range comparison.Notes {
		c.say("note: %s, so that is not compared", note)
	}
	if format == "json" {
		err = encodeJSON(c.out, comparison)
	} else {
		c.print(comparison.String())
	}
	if err == nil && len(comparison.Differences) > 0 {
		return errFound
	}
	return err
}
