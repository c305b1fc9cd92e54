/* exported Speaker */

/** Plays the sounds that the game makes up. */
class Speaker {
    /** @type {AudioContext | undefined} */
    #audio;
    #isOn = element("#sound", HTMLInputElement);

    constructor() {
        // A browser allows sound only once the user has pressed something.
        for (const press of ["keydown", "click", "pointerup"])
            addEventListener(press, () => void (this.#audio ??= new AudioContext()).resume(), { capture: true });
    }

    /** @param {Float32Array<ArrayBuffer>} samples @param {number} rate */
    play(samples, rate) {
        if (!this.#audio || !this.#isOn.checked) return;
        const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
        buffer.copyToChannel(samples, 0);
        const voice = new AudioBufferSourceNode(this.#audio, { buffer });
        voice.connect(this.#audio.destination);
        voice.start();
    }
}
