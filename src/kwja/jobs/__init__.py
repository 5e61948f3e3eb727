"""Running the pipeline over many documents: in order, on several processes, as a corpus job or as a server."""
