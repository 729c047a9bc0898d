package dialect

var OTFRoutes = otfRoutes
