group: audio
ops:
  - name: DecodeWav
    summary: Reads the samples of a 16-bit PCM WAV file, scaled to $[-1, 1)$.
    inputs:
      - {name: contents, type: string, shape: "", doc: The bytes of the file.}
    outputs:
      - {name: audio, type: float32, shape: "_ _", doc: "The samples, with a column for each channel."}
      - {name: sample_rate, type: int32, shape: "", doc: Samples in a second.}
    attrs:
      - name: desired_channels
        type: int
        default: -1
        doc: Drops channels, or repeats the last, to give this many. -1 keeps the file's.
      - name: desired_samples
        type: int
        default: -1
        doc: Cuts the audio, or pads it with silence, to this length. -1 keeps the file's.
    differentiable: false
    constraints:
      - check: desired_channels >= -1
        message: The minimum of desired_channels is -1.
      - check: desired_samples >= -1
        message: The minimum of desired_samples is -1.

  - name: AudioSpectrogram
    summary: Measures how strong each frequency is in successive windows of a sound.
    description: |
      Each window is weighted with a periodic Hann window, and padded with zeros to a power of two.

      >>> tone = np.cos(np.arange(8, dtype=np.float32) * np.pi)[:, None]
      >>> ops.audio.audio_spectrogram(tone, 4, 4).numpy().round(3)
      array([[[0., 1., 2.],
              [0., 1., 2.]]], dtype=float32)
    inputs:
      - name: input
        type: float32
        shape: "_ channels"
        doc: The samples, with a column for each channel.
    outputs:
      - name: spectrogram
        type: float32
        shape: "channels _ _"
        doc: Magnitudes by channel, window and frequency.
    attrs:
      - {name: window_size, type: int, doc: Samples in a window; at least 2.}
      - {name: stride, type: int, doc: Samples from the start of one window to the next.}
      - {name: magnitude_squared, type: bool, default: false, doc: Whether to give the squares.}
    differentiable: false
    constraints:
      - check: window_size >= 2
        message: The minimum of window_size is 2.
      - check: stride >= 1
        message: The minimum of stride is 1.

  - name: Mfcc
    summary: Turns a spectrogram into mel-frequency cepstral coefficients, as speech models use.
    description: |
      The magnitudes are summed in triangular bands that are evenly spaced on the mel scale. The
      result is the start of the cosine transform of the logarithms of those sums.

      >>> ops.audio.mfcc(np.ones((1, 5, 257), np.float32), 16000).shape
      (1, 5, 13)
    inputs:
      - name: spectrogram
        type: float32
        shape: "channels windows _"
        doc: The output of `AudioSpectrogram` with `magnitude_squared`.
      - {name: sample_rate, type: int32, shape: "", doc: Samples in a second of the sound.}
    outputs:
      - {name: output, type: float32, shape: "channels windows dct_coefficient_count", doc: The coefficients.}
    attrs:
      - {name: upper_frequency_limit, type: float, default: 4000, doc: "Where the bands end, in Hz."}
      - {name: lower_frequency_limit, type: float, default: 20, doc: "Where the bands start, in Hz."}
      - {name: filterbank_channel_count, type: int, default: 40, doc: The number of bands.}
      - name: dct_coefficient_count
        type: int
        default: 13
        doc: The number of coefficients; at most the number of bands.
    differentiable: false
    constraints:
      - check: 0 <= lower_frequency_limit < upper_frequency_limit
        message: The frequency limits must rise from 0 or more.
      - check: 1 <= dct_coefficient_count <= filterbank_channel_count
        message: dct_coefficient_count must be from 1 to the number of bands.
      - check: shape(spectrogram)[2] >= 2
        message: spectrogram needs two frequencies.
