package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

func worldsCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "worlds [WORLD]",
		Short: "List the built-in worlds, or describe and check one",
		Long: `List the built-in worlds. Given a WORLD, describe it, and act on it for a while to check
that it keeps to its description. WORLD is a built-in name or the .dot file of a Mealy machine.`,
		Example: `  piaget worlds
  piaget worlds drink-machine
  piaget worlds broker.dot`,
		Args: arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				return describeWorld(c, args[0])
			}
			for _, entry := range builtin.Catalogue() {
				fmt.Fprintf(c.out, "%-14s %s\n", entry.Name, entry.Summary)
			}
			return nil
		},
	}
}

func describeWorld(c *console, name string) error {
	w, err := builtin.Open(name)
	if err != nil {
		return err
	}
	c.print(name + "\n" + report.World(w.Spec()))
	if err := world.Check(w); err != nil {
		return fmt.Errorf("%s fails its check: %w", name, err)
	}
	c.print("It passed its check.\n")
	return nil
}
