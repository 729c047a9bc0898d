FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum main.go ./
COPY internal internal
RUN CGO_ENABLED=0 go build -trimpath -o /terraform-provider-hcptf .

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /terraform-provider-hcptf /
USER 65532:65532
ENTRYPOINT ["/terraform-provider-hcptf"]
