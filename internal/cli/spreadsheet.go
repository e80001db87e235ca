package cli

import "github.com/spf13/cobra"

// addSpreadsheetFlag gives a command that writes CSV the flag that all such have.
func addSpreadsheetFlag(cmd *cobra.Command) (escape *bool) {
	return cmd.Flags().Bool("spreadsheet", true, "in CSV, put ' before text that a spreadsheet would run as a formula; =false gives exact text")
}
