add_subdirectory(detectors)
