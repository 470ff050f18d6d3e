package fault

// TimeError is a time column that cannot order the rows.
type TimeError struct {
	Column string
	// Reason is "unreadable", "ambiguous", "repeated" or "short".
	Reason string
	// Message says so for people, and may change.
	Message string
}

func (e *TimeError) Error() string { return e.Message }
