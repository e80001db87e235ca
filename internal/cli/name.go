package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
)

func nameCommand(c *console) *cobra.Command {
	var values []string
	var output string
	cmd := &cobra.Command{
		Use:   "name MODEL ELEMENT NAME",
		Short: "Give hidden state a name of your own",
		Long: `Give a hidden element a name of your own or, with --values, one of its values or a set of them.
ELEMENT and the values are ids, as "piaget show" lists them. Rules, findings and differences then
use the name, and it stays with what it names through --from. An empty NAME takes it away.

MODEL is saved in place, unless -o names another.`,
		Example: `  piaget name door.json hidden2 unlocked --values set
  piaget name redis.json hidden1 session
  piaget name redis.json hidden1 "inside MULTI" --values s2,s3,s5`,
		Args: arguments(3, 3),
		RunE: func(_ *cobra.Command, args []string) error {
			target := cmp.Or(output, args[0])
			model, err := piaget.Load(args[0])
			if err != nil {
				return err
			}
			if err := checkModelTarget(target); err != nil {
				return err
			}
			named, err := model.Naming(strings.TrimSpace(args[2]), args[1], values...)
			if err != nil {
				return err
			}
			if err := named.Save(target); err != nil {
				return err
			}
			c.say("saved %s", target)
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&values, "values", nil, "name these `VALUES` of the element, with commas")
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the result as `MODEL`, and leave the first as it is")
	return cmd
}
