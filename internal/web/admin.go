package web

// adminForms is the settings page's content.
type adminForms struct{}
