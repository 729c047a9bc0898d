package api

import (
	"context"
	"slices"
)

// requestOptions travel in the context, the only thing that go-tfe hands on to the transport.
type requestOptions struct {
	repeatable bool
	noRetry    bool
	polling    bool
	// speculative writes change nothing that a refresh has read.
	speculative bool
	secrets     []string
}

type optionsKey struct{}

func optionsOf(ctx context.Context) requestOptions {
	options, _ := ctx.Value(optionsKey{}).(requestOptions)
	return options
}

func withOptions(ctx context.Context, change func(*requestOptions)) context.Context {
	options := optionsOf(ctx)
	change(&options)
	return context.WithValue(ctx, optionsKey{}, options)
}

// Repeatable marks POST requests that do no harm when sent twice, so that they are retried.
func Repeatable(ctx context.Context) context.Context {
	return withOptions(ctx, func(o *requestOptions) { o.repeatable = true })
}

// WithoutRetry leaves server and network errors to a caller that has its own loop. 429 is still retried.
func WithoutRetry(ctx context.Context) context.Context {
	return withOptions(ctx, func(o *requestOptions) { o.noRetry = true })
}

// Polling marks requests that only watch progress. Together they get a share of the rate, so
// that many waits cannot starve other work.
func Polling(ctx context.Context) context.Context {
	return withOptions(ctx, func(o *requestOptions) { o.polling = true })
}

// WithSecrets names values to remove from errors, in case the server echoes them.
func WithSecrets(ctx context.Context, secrets ...string) context.Context {
	return withOptions(ctx, func(o *requestOptions) { o.secrets = slices.Concat(o.secrets, secrets) })
}

// shortestSecret keeps values such as 1 and true from being blanked out all over an error.
const shortestSecret = 6

// MayBeSecret reports whether a value that is not known to be sensitive should be hidden all the same.
func MayBeSecret(value string) bool { return len(value) >= shortestSecret }

// Redact removes the values named by WithSecrets from text that came from the server, such as a log.
func Redact(ctx context.Context, text string) string { return redact(text, optionsOf(ctx).secrets) }

// Speculative marks the writes of a preview, so that they leave the shared reads of a plan in use.
func Speculative(ctx context.Context) context.Context {
	return withOptions(ctx, func(o *requestOptions) { o.speculative = true })
}
